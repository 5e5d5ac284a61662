"""What stands around every page: the top bar, and what the app says about itself."""

from dash import Dash, Input, Output, dcc, html
from dash.development.base_component import Component

from hatspace.elements import tag
from hatspace.pages.components import Markup
from hatspace.pages.controls import aria, button, command, in_browser, row
from hatspace.pages.session import Session
from hatspace.pages.site import Site
from hatspace.wording import counted

PAGES = ("explore", "diagnose", "solvers", "lessons")

_UNDO = "M7 4 3 8l4 4M3 8h9a4.5 4.5 0 0 1 0 9H9"
_REDO = "m13 4 4 4-4 4m4-4H8a4.5 4.5 0 0 0 0 9h3"
_MOON = "M16.5 12A7 7 0 0 1 8 3.5a7 7 0 1 0 8.5 8.5Z"
_OFFLINE = (
    "The server does not answer. Reconnecting… Your model stays in this tab, but if the server "
    "restarts, a table of many rows has to be opened again."
)


def register(app: Dash) -> None:
    app.clientside_callback(
        in_browser("showMessage"),
        Output("message-text", "children"),
        Output("message-box", "hidden"),
        Input("message", "data"),
    )


def top_bar(site: Site) -> Component:
    logo = html.Img(src=f"{site.prefix}assets/logo.svg", alt="", width=24, height=24)
    links = [dcc.Link(page.title(), site.path_of(page), id=f"{page}-link") for page in PAGES]
    tools = row(
        row(id="standing"),
        button("Reset", {"type": "reset"}, className="bare"),
        command("Share", "showDialog", "share", className="bare"),
        command("Present", "present", className="bare present", **aria(pressed=False)),
        command(_icon(_MOON), "switchTheme", **_icon_props("Light or dark")),
    )
    bar = [html.H1([logo, "Hatspace"]), html.Nav(links, **aria(label="Pages")), tools]
    return html.Header(bar, className="bar")


def standing(session: Session) -> list[Component]:
    """The part of the bar that follows the scene and its history."""
    data = session.now["scene"]["data"]
    name = [html.Span("Data: ", className="quiet"), html.Span(data["name"], "data-name"), " ▾"]
    parts = [command(name, "showDialog", "data", className="data", title=data["name"])]
    if session.can_restore_data:
        hint = "The values have been changed here. Click to go back to the original ones."
        label = ["edited", html.Span(": restore", className="restore"), " ↺"]
        parts.append(button(label, {"type": "restore_data"}, className="edited", title=hint))
    elif data["edited"]:
        hint = "The values were changed before this scene was saved."
        parts.append(html.Span("edited", className="edited", title=hint))
    if draft := session.now["draft"]:
        steps_so_far = f"Draft: {counted(len(draft['lesson']['steps']), 'step')}"
        parts.insert(0, command(steps_so_far, "showDialog", "editor", className="chip"))
    is_statistics = session.now["scene"]["view"]["notation"] == "statistics"
    notation = {"type": "set_notation", "value": "algebra" if is_statistics else "statistics"}
    props = _icon_props("A statistician’s notation: β, H and ŷ") | aria(pressed=is_statistics)
    parts.append(button("β", notation, **props))
    for way, path, steps in (
        ("undo", _UNDO, session.steps["undo"]),
        ("redo", _REDO, session.steps["redo"]),
    ):
        props = _icon_props(way.title())
        parts.append(button(_icon(path), {"type": way}, disabled=not steps, **props))
    return parts


def progress(place: str) -> list[Component]:
    """A label and a bar, which assets/js/status.js fills while the server works."""
    return [html.Span(id=f"{place}-stage-name"), html.Progress(id=f"{place}-bar")]


def alerts() -> Component:
    message = row(
        html.Span(id="message-text", className="grow"),
        command("×", "dismiss", className="bare", **aria(label="Dismiss")),
        id="message-box",
        role="alert",
        hidden=True,
    )
    offline = html.P(_OFFLINE, "offline", role="alert", hidden=True)
    working = html.Label(progress("page"), "page-progress", className="row progress", hidden=True)
    return html.Div([message, offline, working], className="alerts")


def _icon(path: str) -> Component:
    drawing = tag(
        "svg", tag("path", d=path), class_="icon", viewBox="0 0 20 20", aria_hidden="true"
    )
    return Markup(drawing)


def _icon_props(name: str) -> dict[str, str]:
    return {"className": "bare", "title": name, **aria(label=name)}
