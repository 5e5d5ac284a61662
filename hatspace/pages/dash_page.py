"""What the two Dash pages share: a store for the scene, and work that keeps off the event loop."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, State, dcc, html, no_update
from dash.development.base_component import Component
from markupsafe import Markup

from hatspace.charts import CONFIG, empty
from hatspace.errors import InputError
from hatspace.markup import macros
from hatspace.palette import LIGHT, THEMES, Palette
from hatspace.scenes.scene import scene_from
from hatspace.scenes.store import Store
from hatspace.scenes.study import Study

Run = Callable[[str, Callable[[], Any]], Awaitable[Any]]
"""Runs work in a thread, and tells the tab with this id how far it has come."""
Outputs = dict[str, Any]
"""By id: HTML for a panel, a figure for a graph, or data for a store."""


def graph(name: str, label: str) -> Component:
    blank = empty({**LIGHT, "paper": "rgba(0,0,0,0)"})
    shown = dcc.Graph(f"{name}-graph", figure=blank, config=CONFIG, style={"height": "100%"})
    described: Any = {"aria-label": label}
    return html.Div(shown, className="graph", role="img", **described)


def in_browser(name: str) -> ClientsideFunction:
    """A function of assets/js/dash-pages.js."""
    return ClientsideFunction("hatspace", name)


@dataclass
class DashPage:
    app: Dash
    name: str
    store: Store
    run: Run

    def __post_init__(self) -> None:
        self._stores: list[Component] = []

    def section(
        self,
        work: Callable[..., Outputs],
        panel: str,
        others: tuple[str, ...] = (),
        form: tuple[str, Markup] | None = None,
    ) -> None:
        """Call `work(study, palette[, settings])` when the scene or the settings change.

        `others` are the graphs and stores that it fills. A refusal is shown in `panel`.
        `form` is the name and the HTML of the fields that hold its settings.
        """
        settings = form and f"{form[0]}-settings"
        carrier = f"{panel}-html"
        self._stores += [dcc.Store(carrier), *([dcc.Store(settings, data={})] if settings else [])]
        properties = {"graph": "figure", "box": "hidden", "run": "data"}
        outputs = [Output(name, properties[name.rpartition("-")[2]]) for name in others]

        async def update(message: dict[str, Any], *chosen: Any) -> list[Any]:
            palette: Palette = THEMES.get(message.get("theme", "light"), LIGHT)

            def compute() -> Outputs:
                return work(Study(scene_from(message["scene"]), self.store), palette, *chosen)

            try:
                found = await self.run(str(message["tab"]), compute)
            except InputError as error:
                found = {name: empty(palette) for name in others if name.endswith("graph")}
                found[panel] = macros("diagnose").problem(str(error))
            if form:
                found[f"{form[0]}-form"] = form[1]
            rest = [found.pop(name, no_update) for name in others]
            return [{name: str(markup) for name, markup in found.items()}, *rest]

        inputs = [Input(name, "data") for name in (f"{self.name}-scene", settings) if name]
        self.app.callback([Output(carrier, "data"), *outputs], inputs)(update)
        self.app.clientside_callback(in_browser("fillPanels"), Input(carrier, "data"))

    def layout(self, body: Callable[[], list[Component]]) -> Component:
        """The body is mounted on the first visit, so that its graphs do not slow the start."""
        scene, mounted, holder = (f"{self.name}-{part}" for part in ("scene", "mounted", "page"))

        async def mount(_: Any, done: bool) -> Any:
            return no_update if done else ([*body(), *self._stores], True)

        self.app.callback(
            Output(holder, "children"),
            Output(mounted, "data"),
            Input(scene, "data"),
            State(mounted, "data"),
            prevent_initial_call=True,
        )(mount)
        return html.Div(
            [dcc.Store(scene), dcc.Store(mounted), html.Div(id=holder, className="report")]
        )
