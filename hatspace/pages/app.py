"""The Dash app: four pages around one scene."""

from typing import Any

from dash import Dash, html

from hatspace.elements import as_html, tag
from hatspace.pages import controls, shell, state
from hatspace.pages.diagnose import page as diagnose
from hatspace.pages.dialogs import frame as dialogs
from hatspace.pages.explore import page as explore
from hatspace.pages.site import Site
from hatspace.pages.solvers import page as solvers
from hatspace.palette import INKS, theme_css
from hatspace.static import ASSETS

_INDEX = """<!DOCTYPE html>
<html lang="en" data-prefix="{prefix}">
<head>{{%metas%}}<title>{{%title%}}</title>{head}{{%css%}}</head>
<body>{{%app_entry%}}{{%config%}}{{%scripts%}}{{%renderer%}}</body>
</html>"""
_PLOTLY = "_dash-component-suites/plotly/package_data/plotly.min.js"
_THEME_BEFORE_PAINT = (
    "document.documentElement.dataset.theme = "
    'matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";'
    # A frame on another site's page may be refused storage.
    "try { if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme; }"
    " catch {}"
)


def create_app(site: Site, server: Any, kind: type[Dash] = Dash) -> Dash:
    app = kind(
        "hatspace",
        server=server,
        url_base_pathname=site.prefix,
        assets_folder=str(ASSETS),
        assets_ignore=r".*\.js$",  # They are ES modules, which Dash would load as plain scripts.
        index_string=_INDEX.format(prefix=site.prefix, head=_head(site.prefix)),
        title="Hatspace",
        update_title="",
        suppress_callback_exceptions=True,
        enable_mcp=False,
    )
    # By then the modules have run, and defined the components and functions that Dash looks for.
    app.renderer = 'addEventListener("DOMContentLoaded", () => new DashRenderer());'
    controls.register(app)
    shell.register(app)
    state.register(app, site)
    pages = [page.register(app, site) for page in (explore, diagnose, solvers)]
    app.layout = html.Div(
        [
            *state.stores(),
            shell.top_bar(site),
            html.Main([*pages, shell.alerts()]),
            *dialogs.register(app, site),
        ]
    )
    return app


def _head(prefix: str) -> str:
    inks = "".join(f".ink-{name}{{color:var(--{name})}}" for name in INKS)
    colours = theme_css(":root", "light") + theme_css('[data-theme="dark"]:root', "dark") + inks
    modules = sorted(file.name for file in (ASSETS / "js").glob("*.js"))
    parts = [
        tag("link", rel="icon", href=f"{prefix}assets/logo.svg"),
        tag("script", _THEME_BEFORE_PAINT),
        tag("style", colours),
        *(tag("link", rel="modulepreload", href=f"{prefix}assets/js/{name}") for name in modules),
        # dcc.Graph would ask for it only once the whole layout is up.
        tag("link", rel="preload", as_="script", href=prefix + _PLOTLY),
        tag("script", type="module", src=f"{prefix}assets/js/main.js"),
    ]
    return "".join(map(as_html, parts))
