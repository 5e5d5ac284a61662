"""Callbacks that render: a scene goes in, and properties of components come out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from dash import Dash, Input, Output, State, dcc, html, no_update
from dash.development.base_component import Component

from hatspace.errors import InputError
from hatspace.lessons.drafts import Draft
from hatspace.pages.controls import problem
from hatspace.pages.notated import notated
from hatspace.pages.site import Site
from hatspace.palette import LIGHT, THEMES, Palette
from hatspace.scenes.scene import scene_from
from hatspace.scenes.study import Study

Shown = dict[str, Any]
"""By `id.property`."""


@dataclass(frozen=True)
class View:
    """What a page is asked to show."""

    study: Study
    palette: Palette
    page: str = "explore"
    number: int = 0
    """Of the last action that the scene includes."""
    folder: Mapping[str, str] = field(default_factory=dict)
    """The text of each lesson that the server was started with."""
    draft: Draft | None = None
    is_typing: bool = False
    """Whether all that has changed is the text of a field in the draft."""
    is_published: bool = False


def renders(
    app: Dash,
    site: Site,
    source: str,
    render: Callable[..., Shown],
    blank: Shown,
    problem_in: str,
    settings: Sequence[Input | State] = (),
) -> None:
    """Call `render(view, *settings)` when the store `source` or a setting changes.

    `blank` lists the outputs, each with its value for when `render` gives none. If the scene cannot
    be shown they all get that value, so that nothing stale is left, and `problem_in` says why.
    """

    async def update(message: Mapping[str, Any] | None, *chosen: Any) -> Any:
        if not message:
            return no_update

        def work() -> Shown:
            study = site.studies.of(scene_from(message["scene"]))
            palette = THEMES.get(message["theme"], LIGHT)
            view = View(
                study,
                palette,
                message["page"],
                message["number"],
                site.lessons,
                message.get("draft"),
                bool(message.get("is_typing")),
                site.is_published,
            )
            shown: Shown = notated(render(view, *chosen), study)
            return shown

        try:
            shown = await site.run(str(message["tab"]), work, purpose=" ".join(blank))
        except InputError as error:
            shown = {problem_in: problem(str(error))}
        return [shown.get(name, value) for name, value in blank.items()]

    outputs = [Output(id, prop) for id, prop in (name.split(".") for name in blank)]
    app.callback(outputs, [Input(source, "data"), *settings])(update)


def mounted_on_first_visit(app: Dash, page: str, body: Callable[[], Component]) -> Component:
    """So that its graphs do not slow the start. It then stays, to keep its WebGL context."""

    async def mount(_: bool) -> Component:
        return body()

    visited = f"{page}-visited"
    holder = html.Div(id=f"{page}-page", className="report scrolling-page")
    app.callback(Output(holder, "children"), Input(visited, "data"), prevent_initial_call=True)(
        mount
    )
    return html.Div([dcc.Store(f"{page}-view"), dcc.Store(visited), holder])
