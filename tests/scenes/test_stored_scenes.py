"""Links and files. Those in `stored/` came from a release and must open in every later one."""

import base64
import zipfile
import zlib
from pathlib import Path

import numpy as np
import pytest

from hatspace import InputError, limits
from hatspace.scenes.files import open_scene, save_scene
from hatspace.scenes.links import link_of, scene_from_link
from hatspace.scenes.scene import Camera, LessonPlace
from hatspace.scenes.store import Store
from hatspace.scenes.study import Study
from tests.scenes.helpers import after, drawn, every_row, example, simulated, study_of, words

STORED = Path(__file__).parent / "stored"


def reopened(path):
    store = Store()
    return Study(open_scene(path, store), store)


def test_a_version_1_link_opens_whole():
    study = Study(scene_from_link((STORED / "v1-link.txt").read_text().strip()), Store())
    scene = study.scene
    assert scene.data.columns == {"x": [-1, 1, 2], "y": [0.5, 4, 2]}
    assert (scene.method.name, scene.data.weights) == ("weighted", [1, 5, 1])
    assert (scene.lesson, scene.view.camera) == (
        LessonPlace("projector", 2, True),
        Camera(40, 10, 1.5),
    )
    assert "second sample counted twice" in words(drawn(study, "lessons")["contents"]["step"])


def test_a_version_1_file_opens_whole():
    study = reopened(STORED / "v1.hatspace")
    rows = every_row(study)
    assert sorted(rows["x"]) == list(range(300))
    assert rows["kind"].count("odd") == 150
    assert (study.scene.method.name, study.scene.method.penalty) == ("ridge", 2)
    assert study.problem.best.coefficients == pytest.approx([1, 2, 5])


def test_a_version_2_link_opens_whole():
    study = Study(scene_from_link((STORED / "v2-link.txt").read_text().strip()), Store())
    assert study.report.formula == "log(y) ~ x + z + x:z | firm"
    assert study.model.weights == "w"
    assert study.problem.best.coefficients == pytest.approx([1, 0, 2], abs=1e-9)


def test_only_a_model_that_needs_version_2_gets_it():
    study = example("two-features")
    first, second = study.plan.features
    assert link_of(study.scene).startswith("1.")
    crossed = after(study, "set_formula", value=f"{study.model.target} ~ `{first}` * `{second}`")
    for each in (crossed, after(crossed, "drop", columns=crossed.plan.features[-1:])):
        assert link_of(each.scene).startswith("2.")
        assert scene_from_link(link_of(each.scene)) == each.scene


def test_a_link_holds_the_whole_scene():
    study = after(
        after(example("two-features"), "drag_y", to=[0.2, 0.1, 0.4]), "set_guess", value=True
    )
    study = after(after(study, "use_ridge"), "look", value="edge")
    assert scene_from_link(link_of(study.scene)) == study.scene


def test_own_data_gets_a_link_only_when_asked():
    study = study_of(simulated(5))
    assert link_of(study.scene) is None
    assert link_of(after(study, "set_private", value=False).scene)
    assert link_of(after(study_of(simulated(500)), "set_private", value=False).scene) is None


def test_a_large_edited_scene_comes_back_from_its_file(tmp_path):
    columns = simulated(2000) | {
        "kind": np.array(["Ab c", "ab C", "北", None])[np.arange(2000) % 4]
    }
    study = after(study_of(columns), "drag_y", to=[0.3, 0.1, 0.2])
    with (tmp_path / "scene").open("wb") as file:
        save_scene(study.scene, study.store, file)
    opened = reopened(tmp_path / "scene")
    assert opened.fit.coefficients == pytest.approx(study.fit.coefficients)
    assert opened.scene.view == study.scene.view


def packed(content):
    return "1." + base64.urlsafe_b64encode(zlib.compress(content)).decode()


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        (link_of(example().scene)[:-9], "damaged"),
        ("hello", "damaged"),
        (packed(b'{"data": 3}'), "damaged: data"),
        (packed(b" " * 5_000_000), "damaged"),
        ("1." + "a" * limits.LINK_CHARACTERS, "limit"),
        ("3.abc", "newer"),
    ],
    ids=range(6),
)
def test_a_bad_link_says_what_is_wrong(link, cause):
    with pytest.raises(InputError, match=cause):
        scene_from_link(link)


@pytest.mark.parametrize(
    ("content", "cause"),
    [('{"version": 3}', "newer"), ("[", "damaged"), (" " * 5_000_000, "more than")],
    ids=range(3),
)
def test_a_bad_file_says_what_is_wrong(tmp_path, content, cause):
    with zipfile.ZipFile(tmp_path / "scene", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("scene.json", content)
    with pytest.raises(InputError, match=cause):
        reopened(tmp_path / "scene")


def test_stored_tables_expire_and_are_bounded(monkeypatch):
    study = study_of(simulated(500))
    table = study.store.get(key := study.scene.data.rest.id)
    monkeypatch.setattr(limits, "STORED_BYTES", table.size * 1.5)
    with pytest.raises(InputError, match="does not fit"):
        study.store.add(table)
    monkeypatch.setattr(limits, "STORED_SECONDS", -1)
    study.store.drop_expired()
    with pytest.raises(InputError, match="expired"):
        study.store.get(key)
