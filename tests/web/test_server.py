import json
import mimetypes
import os
import re
import subprocess
import sys
import urllib.error
import urllib.request

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

import hatspace
from tests.browser.driver import ROOT, served

TABLE = {"x": [1, 2, 4, 5], "y": [1, 3, 2, 6]}
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@pytest.fixture(scope="module")
def url():
    app = hatspace.explore(TABLE, target="y", browser=False, block=False)
    yield app.url
    app.stop()


def fetch(url, data=None, **headers):
    try:
        with DIRECT.open(urllib.request.Request(url, data, headers)) as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, error.read().decode()


def socket(url, **options):
    return connect(url.replace("http", "ws") + "api/socket", proxy=None, **options)


def ask(connection, **message):
    connection.send(json.dumps(message))
    while "progress" in (reply := json.loads(connection.recv())):
        pass
    return reply


SCENE = {"data": {"name": "t", "columns": TABLE, "rows": [1, 2, 3, 4]}, "model": {"target": "y"}}
STILL = {"type": "set_twice", "value": False}


def heights(frame):
    return frame["contents"]["samples"]["columns"][1]["values"]


def test_visitors_share_nothing_and_each_frame_starts_from_the_grab(url):
    with socket(url) as one, socket(url) as other:
        assert len(heights(ask(one, scene=SCENE, action={"type": "add_sample"}))) == 5
        assert "needs a scene" in ask(other, action=STILL)["error"]
        assert heights(ask(one, action=STILL)) == TABLE["y"]


@pytest.mark.parametrize(
    "message",
    [
        {"scene": 3},
        {"scene": SCENE},
        {"scene": SCENE, "action": {"type": "nothing"}},
        {"scene": SCENE, "action": {"type": "drag_y", "to": [1e300, 0, 0]}},
    ],
)
def test_a_bad_message_is_refused_and_the_socket_lives_on(url, message):
    with socket(url) as connection:
        assert "could not work" not in ask(connection, **message)["error"]
        assert "pictures" in ask(connection, scene=SCENE, action=STILL)


def test_app_py_offers_the_dash_app_and_its_server():
    import dash

    import app

    assert isinstance(app.app, dash.Dash)
    assert app.app.server is app.server


def test_scripts_are_sent_as_scripts_whatever_the_machine_thinks():
    mimetypes.add_type("text/plain", ".js")
    app = hatspace.explore(TABLE, target="y", browser=False, block=False)
    try:
        sources = re.findall(r'<script[^>]* src="/(.*?)"', fetch(app.url)[1])
        assert len(sources) > 3
        for source in sources:
            with DIRECT.open(app.url + source) as response:
                assert "javascript" in response.headers["content-type"], source
    finally:
        app.stop()


def test_other_sites_are_kept_out(url):
    assert url.startswith("http://127.0.0.1:")
    assert fetch(url, Host="rebound.example")[0] == 403
    assert fetch(url + "api/upload", b"x,y", Origin="http://other.example")[0] == 403
    with pytest.raises(InvalidStatus), socket(url, origin="http://other.example"):
        pass
    assert "swagger" not in fetch(url + "docs")[1].lower()


def test_a_visitor_cannot_name_a_path(url, tmp_path):
    secret = tmp_path / "secret.csv"
    secret.write_text("hidden,y\n1,2\n3,5\n")
    assert "hidden" not in fetch(f"{url}api/upload?name={secret}", str(secret).encode())[1]
    assert "[project]" not in fetch(url + "assets/%2e%2e/pyproject.toml")[1]
    with socket(url) as connection:
        scene = SCENE | {"data": SCENE["data"] | {"rest": {"id": str(secret)}}}
        assert "no longer holds" in ask(connection, scene=scene)["error"]


def test_an_oversized_upload_is_refused_before_it_is_sent(url):
    status, text = fetch(url + "api/upload", b"", **{"Content-Length": str(2**31)})
    assert (status, "at most 1,024 MB" in text) == (400, True)


def test_an_upload_leaves_no_file(tmp_path):
    rows = "".join(f"{at},{at % 7}\n" for at in range(500))
    with served(env={**os.environ, "TMPDIR": str(tmp_path)}) as server:
        assert json.loads(fetch(server.url + "api/upload", f"x,y\n{rows}".encode())[1])["scene"][
            "data"
        ]["rest"]
        assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_opening_to_the_room_says_what_that_exposes(tmp_path):
    (tmp_path / "marks.csv").write_text("x,y\n1,2\n2,1\n3,5\n")
    with served(tmp_path / "marks.csv", "--host", "0.0.0.0") as server:
        said = server.stdout.readline() + server.stdout.readline()
    assert "The room can reach it at http://" in said
    assert "no password" in said
    assert "'marks.csv'" in said


def test_serve_names_an_unknown_column(tmp_path, cli):
    (tmp_path / "t.csv").write_text("x,y\n1,2\n2,1\n")
    code, _, errors = cli("serve", tmp_path / "t.csv", "--target", "z", "--port", "0")
    assert (code, errors) == (2, "hatspace: There is no column 'z'. The table has 'x' and 'y'.\n")


def test_the_wheel_runs_from_any_folder_with_its_assets(tmp_path):
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-index"]
    subprocess.run([*pip, "--no-build-isolation", "--target", tmp_path / "site", ROOT], check=True)
    (metadata,) = (tmp_path / "site").glob("hatspace-*/METADATA")
    assert not [
        line
        for line in metadata.read_text().splitlines()
        if line.startswith("Requires") and "test" in line
    ]
    options = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(tmp_path / "site")}}
    (tmp_path / "site/hatspace/assets/marker.txt").write_text("installed")
    with (
        served(command=[tmp_path / "site/bin/hatspace"], **options) as server,
        socket(server.url) as connection,
    ):
        assert fetch(server.url + "assets/marker.txt") == (200, "installed")
        assert "import" in fetch(server.url + "assets/js/main.js")[1]
        scene = SCENE | {"lesson": {"name": "closest-point"}}
        frame = ask(connection, scene=scene, action=STILL, page="lessons")
        assert "Drag the guess" in str(frame["contents"]["step"])


def test_in_a_real_jupyter_kernel():
    from jupyter_client.manager import run_kernel

    shown = []
    code = f"import hatspace as h\napp = h.explore({TABLE}, target='y')\nh.diagnose({TABLE}, 'y')"
    with run_kernel() as kernel:
        kernel.execute_interactive(
            code, timeout=60, output_hook=lambda out: shown.append(out["content"].get("data"))
        )
        frame, report = filter(None, shown)
        assert f'<iframe src="{frame["text/plain"]}"' in frame["text/html"]
        assert "space-stage" in fetch(frame["text/plain"] + "_dash-layout")[1]
        assert "<h2>Nothing to fix.</h2>" in report["text/html"]
