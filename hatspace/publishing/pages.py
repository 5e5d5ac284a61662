"""Dash's page, rewritten to need no server: every address in it is relative."""

import json
import re
from dataclasses import dataclass

from dash.fingerprint import check_fingerprint

from hatspace.elements import as_html, tag
from hatspace.pages.shell import PAGES
from hatspace.pages.site import published_name
from hatspace.publishing.bundles import Files
from hatspace.publishing.in_worker import PREFIX, TAB
from hatspace.web.guard import POLICY

DOWNLOADS = ("pyodide.asm.wasm", "python_stdlib.zip", "packages.bin")
"""The large files of the runtime, which the progress line counts."""
_CONFIG = re.compile(r'(<script id="_dash-config"[^>]*>)(.*?)(</script>)', re.DOTALL)


@dataclass(frozen=True)
class Folders:
    """Each is named after what it holds, so no cache can mix two versions."""

    app: str
    runtime: str


def site_pages(dash_page: str, folders: Folders, sizes: dict[str, int]) -> Files:
    """`sizes` are those of the files that Python needs, by their paths."""
    page = _with_worker(_relative(dash_page, folders), folders, sizes).encode()
    files = {published_name(name): page for name in PAGES}
    return files | {f"{name}/index.html": _forwarder(name) for name in PAGES if name != "explore"}


def _relative(page: str, folders: Folders) -> str:
    def script(found: re.Match[str]) -> str:
        return f"{folders.runtime}/{check_fingerprint(found[1])[0]}"

    def config(found: re.Match[str]) -> str:
        settings = json.loads(found[2]) | {
            "requests_pathname_prefix": "./",
            # Else Dash looks for plotly.js in a folder whose name GitHub Pages would hide.
            "serve_locally": False,
            "plotlyjs_url": f"{folders.runtime}/plotly/package_data/plotly.min.js",
        }
        del settings["end_id"]  # A random token, for kinds of callback that we do not have.
        return found[1] + json.dumps(settings).replace("<", "\\u003c") + found[3]

    page = _CONFIG.sub(config, page)
    page = re.sub(rf'{PREFIX}_dash-component-suites/([^"]+)', script, page)
    page = re.sub(rf'{PREFIX}(assets/[^"?]+)[^"]*', rf"{folders.app}/\1", page)
    return page.replace(f'data-prefix="{PREFIX}"', f'data-prefix="./" data-tab="{TAB}"')


def _with_worker(page: str, folders: Folders, sizes: dict[str, int]) -> str:
    settings = json.dumps({"runtime": folders.runtime, "app": folders.app, "sizes": sizes})
    head = [
        tag("meta", http_equiv="Content-Security-Policy", content=POLICY),
        tag("script", src=f"{folders.app}/early.js", data_site=settings),
        tag("link", rel="stylesheet", href=f"{folders.app}/published.css"),
        tag("link", rel="license", href="licences.txt"),
        tag("script", type="module", src=f"{folders.app}/page.js"),
    ]
    line = tag(
        "label",
        tag("noscript", "This page needs JavaScript."),
        tag("span", "Loading the page"),
        tag("progress"),
        id="starting",
    )
    page = page.replace("</title>", "</title>" + "".join(map(as_html, head)), 1)
    return page.replace("<body>", "<body>" + as_html(line), 1)


def _forwarder(page: str) -> bytes:
    """A served app's link ends in /lessons where a published site's ends in /lessons.html."""
    onward = f'location.replace("../{published_name(page)}" + location.search + location.hash)'
    icon = tag("link", rel="icon", href="data:,")
    return f"<!DOCTYPE html>{as_html(icon)}{as_html(tag('script', onward))}".encode()
