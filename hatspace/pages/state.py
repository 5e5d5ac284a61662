"""The stores that hold the scene and its history, and the one callback that changes them."""

from typing import Any

from dash import Dash, Input, Output, State, dcc, no_update
from dash.development.base_component import Component

from hatspace.errors import InputError
from hatspace.lessons.drafts import TYPED_FIELDS
from hatspace.pages import shell
from hatspace.pages.controls import in_browser
from hatspace.pages.session import Plain, Session, after, opening_key, started
from hatspace.pages.site import Site
from hatspace.scenes.links import link_of

_VIEWS = ("scenes", "diagnose", "solvers", "dialog")


def stores() -> list[Component]:
    names = ("outbox", "scene", "history", "receipt", "theme", "dialog", "message", "dialog-view")
    return [dcc.Location("location", refresh=False), *(dcc.Store(name) for name in names)]


def register(app: Dash, site: Site) -> None:
    @app.callback(
        Output("scene", "data"),
        Output("history", "data"),
        Output("receipt", "data"),
        Output("message", "data"),
        Output("standing", "children"),
        Input("outbox", "data"),
        State("scene", "data"),
        State("history", "data"),
        State("receipt", "data"),
        prevent_initial_call=True,
    )
    async def apply(outbox: Plain, scene: Plain, history: Plain, receipt: Plain | None) -> Any:
        """Dash drops a reply once a newer request is out, so each request has every open action."""
        waiting = [each for each in outbox["entries"] if each["number"] > _number(receipt)]
        if not waiting:
            return no_update
        session = Session.from_stores(scene, history) if receipt else None
        message = None
        go = None
        for entry in waiting:
            try:
                session = await site.run(outbox["tab"], _step(session, entry, site))
                go = session.go or go
            except InputError as error:
                session = session or Session.on(site.opening)
                message = str(error)
        assert session is not None
        receipt = {
            "number": waiting[-1]["number"],
            "link": link_of(session.scene),
            "opening": opening_key(site),
            "go": go,
            "is_typing": message is None and all(_is_typing(each["action"]) for each in waiting),
        }
        return session.now["scene"], session.history, receipt, message, shell.standing(session)

    app.clientside_callback(in_browser("start"), Input("location", "id"))
    app.clientside_callback(
        in_browser("publish"),
        [Output(f"{name}-view", "data") for name in _VIEWS],
        Input("receipt", "data"),
        Input("location", "pathname"),
        Input("theme", "data"),
        Input("dialog", "data"),
        State("scene", "data"),
        State("history", "data"),
    )


def _is_typing(action: Plain) -> bool:
    return action.get("type") == "edit_draft" and action.get("field") in TYPED_FIELDS


def _number(receipt: Plain | None) -> int:
    return int(receipt["number"]) if receipt else 0


def _step(session: Session | None, entry: Plain, site: Site) -> Any:
    action = entry["action"]
    if session is None:
        address = {name: action.get(name) for name in ("link", "kept", "seed", "lesson")}
        return lambda: started(site, **address)
    return lambda: after(session, action, entry["page"], site)
