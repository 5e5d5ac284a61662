"""What the Share dialog offers."""

from typing import Any
from urllib.parse import urljoin, urlsplit

from dash import dcc, html
from dash.development.base_component import Component

from hatspace.lessons.library import has_own_numbers
from hatspace.lessons.stepping import restarted
from hatspace.pages.controls import button, command, row
from hatspace.pages.site import Site
from hatspace.scenes.links import link_of
from hatspace.scenes.study import Study

_HOLDS = "The link holds the whole scene, data included."
_LOCAL = " Its address works on this computer only. To reach a class, "
_PRIVATE = (
    "This is your own data, so it stays out of the address. "
    "Anyone who gets a link to it can read it."
)
_OWN_NUMBERS = (
    "Each student who opens it gets numbers of their own. To give a student the same ones each "
    "time, put ?seed=NAME before the #."
)
_EMBEDDING = "To show it in a frame without the top bar, put ?embed before the #."
_TOO_LARGE = "This scene is too large for a link. Save it as a file, and open that under Data."


def share(study: Study, address: str, page: str, site: Site) -> list[Component]:
    """A link from the teacher's own browser must name the address that the room can reach."""
    scene = study.scene
    is_for_a_class = has_own_numbers(study.scene)
    if is_for_a_class:
        scene = restarted(study, seed=None)
    files = row(
        command("Save picture (PNG)", "savePicture"), command("Save scene file", "save", "scene")
    )
    if (packed := link_of(scene)) is None:
        if link_of(scene.with_data(private=False)) is None:
            return [html.P(_TOO_LARGE), files]
        consent = button("Put my data in a link", {"type": "set_private", "value": False})
        return [html.P(_PRIVATE), row(consent), files]

    local = urlsplit(address).hostname in ("127.0.0.1", "localhost", "::1")
    base = site.room_origin if local and site.room_origin else address
    link = f"{urljoin(base, site.path_of(page))}#scene={packed}"
    field: list[Component] = [
        html.Span("Link", className="unseen"),
        dcc.Input(link, id="link", readOnly=True),
    ]
    caveat: list[Any] = []
    if local and site.is_published:
        caveat = [_LOCAL, "put the site on a web host."]
    elif local and not site.room_origin:
        caveat = [_LOCAL, "start Hatspace with ", html.Code("--host 0.0.0.0"), "."]
    return [
        row(html.Label(field, className="grow"), command("Copy", "copy", "link")),
        html.P([_HOLDS, *caveat], className="quiet"),
        html.P(_OWN_NUMBERS, className="quiet", hidden=not is_for_a_class),
        *([html.P(_EMBEDDING, className="quiet")] if site.is_published else []),
        _qr_code(link),
        files,
    ]


def _qr_code(link: str) -> Component:
    import segno  # Slow to import.

    try:
        drawing = segno.make_qr(link, error="l").svg_data_uri(omitsize=True, light="#fff")
    except segno.DataOverflowError:
        return html.P("It is too long for a QR code.", className="quiet")
    return html.Img(src=drawing, alt="QR code of the link", className="qr")
