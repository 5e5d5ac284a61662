"""How a notebook's browser can reach the app, which listens beside the kernel."""

import importlib.util
import os
import secrets
import sys

from hatspace.elements import as_html, tag

_SERVICES = {
    "COLAB_RELEASE_TAG": "Colab",
    "KAGGLE_KERNEL_RUN_TYPE": "Kaggle",
    "DATABRICKS_RUNTIME_VERSION": "Databricks",
}
_INSTEAD = (
    "hatspace.diagnose(data, target) shows its report here. For the app, download the table and "
    "run hatspace serve FILE on your own computer."
)


def in_notebook() -> bool:
    return "ipykernel" in sys.modules


def hub_prefix(port: int) -> str | None:
    """The path by which jupyter-server-proxy passes a JupyterHub user's requests to this port.

    It ends in a secret, since a hub's other users may be able to reach the port too.
    """
    if not (base := os.environ.get("JUPYTERHUB_SERVICE_PREFIX")):
        return None
    return f"{base.rstrip('/')}/proxy/absolute/{port}/{secrets.token_urlsafe(24)}/"


def show(url: str, path_on_hub: str | None) -> None:
    """The app in a frame, or why a frame would be dead."""
    from IPython.display import display

    service = "Colab" if "google.colab" in sys.modules else None
    service = service or next((name for key, name in _SERVICES.items() if key in os.environ), None)
    address = path_on_hub or url
    if service:
        text = (
            f"Hatspace cannot show its app in {service}: the notebook runs on another machine, and "
            f"the app needs a WebSocket from your browser to it. {_INSTEAD}"
        )
        parts = [tag("p", text)]
    elif path_on_hub and not importlib.util.find_spec("jupyter_server_proxy"):
        text = (
            "On a JupyterHub, Hatspace shows its app through jupyter-server-proxy, which this "
            f"kernel lacks. Ask the hub's administrator for it. Until then, {_INSTEAD}"
        )
        parts = [
            tag("p", text, " ", tag("a", "Try the app anyway.", href=address, target="_blank"))
        ]
    else:
        text = address
        style = "width:100%;height:760px;border:0"
        frame = tag("iframe", src=address, title="Hatspace", allow="fullscreen", style=style)
        remark = f"If the frame stays empty, your browser cannot reach the kernel at {address}."
        parts = [frame] if path_on_hub else [frame, tag("small", remark)]
    display({"text/html": "".join(map(as_html, parts)), "text/plain": text}, raw=True)
