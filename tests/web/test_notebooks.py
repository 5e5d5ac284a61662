"""A notebook on another machine gets a frame that works, or the reason why not."""

import importlib.machinery
import re
import sys
import types

import pytest
from IPython import display

import hatspace
from tests.web.test_server import TABLE, fetch


@pytest.fixture
def explored(monkeypatch):
    """Opens the app as a kernel would, and gives it with the HTML that it showed."""
    shown, apps = [], []
    monkeypatch.setitem(sys.modules, "ipykernel", types.ModuleType("ipykernel"))
    monkeypatch.setattr(display, "display", lambda bundle, raw: shown.append(bundle["text/html"]))

    def explore():
        apps.append(hatspace.explore(TABLE, target="y"))
        return apps[-1], shown[-1]

    yield explore
    for app in apps:
        app.stop()


def test_colab_is_told_why_not(explored, monkeypatch):
    monkeypatch.setenv("COLAB_RELEASE_TAG", "release")
    _, html = explored()
    assert "<iframe" not in html
    assert "cannot show its app in Colab" in html


def test_a_hub_goes_through_its_proxy_by_a_secret_path(explored, monkeypatch):
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", "/user/ada@example.edu/")
    assert "jupyter-server-proxy" in explored()[1]

    proxy = types.ModuleType("jupyter_server_proxy")
    proxy.__spec__ = importlib.machinery.ModuleSpec(proxy.__name__, None)
    monkeypatch.setitem(sys.modules, proxy.__name__, proxy)
    app, html = explored()
    (path,) = re.findall('<iframe src="(.*?)"', html)
    origin = app.url.removesuffix(path)
    assert path.startswith(f"/user/ada@example.edu/proxy/absolute/{origin.split(':')[-1]}/")
    assert "space-stage" in fetch(app.url + "_dash-layout", Host="hub.example.edu")[1]
    assert [fetch(origin + other)[0] for other in ("/", path[:-5] + "/")] == [404, 404]
