"""The dialogs' frames, and the callback that fills whichever is open."""

from typing import Any

from dash import Dash, Input, State, html
from dash.development.base_component import Component

from hatspace.errors import InputError
from hatspace.pages.controls import aria, command, in_browser, problem, row
from hatspace.pages.diagnose.model_panel import target_choice
from hatspace.pages.dialogs import data, editor
from hatspace.pages.dialogs.share import share
from hatspace.pages.dialogs.working import working
from hatspace.pages.site import Site
from hatspace.pages.views import Shown, View, renders

_BLANK: Shown = {
    "share.children": None,
    "working.children": None,
    "reading-target.children": None,
} | editor.BLANK


def register(app: Dash, site: Site) -> list[Component]:
    def render(view: View, name: str, address: str) -> Shown:
        if name == "editor":
            return editor.render(view)
        if name == "data":
            return {"reading-target.children": target_choice(view.study, "reading")}
        try:
            if name == "share":
                return {"share.children": share(view.study, address, view.page, site)}
            return {"working.children": working(view.study, view.page)}
        except InputError as error:
            return {f"{name}.children": problem(str(error))}

    asked = [State("dialog", "data"), State("location", "href")]
    renders(app, site, "dialog-view", render, _BLANK, "share.children", asked)
    app.clientside_callback(in_browser("openDialog"), Input("dialog", "data"))
    data.register(app)
    editor.register(app)
    return [
        _dialog("data", "Data", *data.body(site.is_published)),
        _dialog("editor", "Write a lesson", *editor.body()),
        _dialog("share", "Keep and share", html.Div(id="share", className="stack")),
        _dialog(
            "working", "The working, in exact fractions", html.Div(id="working", className="stack")
        ),
    ]


def _dialog(name: str, title: str, *body: Any) -> Component:
    heading = html.H2(title, f"{name}-dialog-title", className="grow")
    top = row(heading, command("Close", "showDialog", None, place=name))
    return html.Dialog([top, *body], f"{name}-dialog", **aria(labelledby=f"{name}-dialog-title"))
