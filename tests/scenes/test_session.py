"""Undo, Reset, reloads, lessons and restarts, without a browser."""

import io

import pytest

from hatspace import InputError, compact_json
from hatspace.models.model import Model
from hatspace.pages import history
from hatspace.pages.diagnose import page as diagnose
from hatspace.pages.diagnose.saved_report import write_report
from hatspace.pages.session import Session, after, opening_key, started
from hatspace.pages.site import Site
from hatspace.scenes.examples import example_scene
from hatspace.scenes.links import link_of
from hatspace.scenes.scene import plain_scene
from hatspace.scenes.store import Store
from hatspace.scenes.tables import scene_of
from hatspace.tables.reader import read_table
from tests.scenes.helpers import simulated, viewed, words


class Tab:
    """All goes through JSON, as it does on its way to the browser and back."""

    def __init__(self):
        self.restart()
        self.session = started(self.site, None, None)

    def restart(self, table=None):
        store = Store()
        opening = table and scene_of("t.csv", read_table(table), Model("y"), store, pinned=True)
        self.site = Site(store, opening or example_scene(), run=None)

    def do(self, kind, page="explore", **arguments):
        self.session = after(
            Session.from_stores(*self.stores), {"type": kind, **arguments}, page, self.site
        )
        return self

    def upload(self, table):
        scene = scene_of("t.csv", read_table(table), Model("y"), self.site.store)
        return self.do("open", scene=plain_scene(scene))

    def type(self, value, column="y", sample=0, page="explore"):
        return self.do("set_cell", page, sample=sample, column=column, value=value)

    def reload(self):
        scene, past = self.stores
        link = link_of(self.scene)
        kept = {"scene": scene, "history": past, "link": link, "opening": opening_key(self.site)}
        self.session = started(self.site, link, kept)
        return self

    @property
    def stores(self):
        return compact_json.loads(
            compact_json.dumps([self.session.now["scene"], self.session.history])
        )

    @property
    def scene(self):
        return self.session.scene

    @property
    def study(self):
        return self.site.studies.of(self.scene)

    @property
    def y(self):
        return self.scene.data.columns["y"]


@pytest.fixture
def tab():
    return Tab()


def test_undo_and_redo_retrace_every_step_but_the_camera(tab):
    seen = [tab.scene]
    for kind, arguments in [
        ("add_sample", {}),
        ("open_example", {"value": "houses"}),
        ("drop", {"columns": ["south"]}),
        ("go_to_step", {"name": "leverage"}),
        ("leave_lesson", {}),
        ("reset", {}),
    ]:
        seen.append(tab.do(kind, **arguments).scene)
    assert [tab.do("undo").scene for _ in seen[1:]] == seen[-2::-1]
    assert [tab.do("redo").scene for _ in seen[1:]] == seen[1:]
    assert tab.do("orbit", camera={"yaw": 70}).do("undo").scene.view.camera.yaw == 70


def test_the_history_stays_small(tab):
    tab.do("open_example", value="thousand")
    for value in range(history.UNDO_DEPTH + 5):
        tab.do("toggle", name="twice") if value % 20 else tab.type(value)
    assert len(tab.session.steps["undo"]) == history.UNDO_DEPTH
    assert len(compact_json.dumps(tab.session.steps)) < 10 * len(
        compact_json.dumps(tab.session.now["scene"])
    )


def test_reset_outlives_a_reload_and_follows_undo(tab):
    assert tab.type("7").reload().do("reset").y == [0, 4, 2]
    assert tab.do("open_example", value="line").do("undo").type("7").do("reset").y == [0, 4, 2]


def test_a_reload_in_a_lesson_keeps_the_table_from_before_it(tab):
    tab.upload({"x": [1, 2, 3], "y": [5, 5, 9]}).do("go_to_step", "lessons", name="projector")
    tab.do("advance", "lessons", value=1).reload().do("leave_lesson", "lessons")
    assert tab.y == [5, 5, 9]
    assert tab.do("advance", "lessons", value=1).do("advance", "lessons", value=-1).y == [5, 5, 9]


def test_a_lessons_scene_opens_on_lessons_and_an_edit_elsewhere_ends_it(tab):
    saved = plain_scene(tab.do("go_to_step", name="closest-point").scene)
    assert Tab().do("open", scene=saved).session.go == "lessons"
    assert tab.type("1", page="lessons").scene.lesson
    assert not tab.type("2").scene.lesson


def test_a_column_with_cleared_cells_stays_in_the_model(tab):
    assert tab.type("", "x", 0).type("", "x", 1).study.plan.names == ["intercept", "x"]
    with pytest.raises(InputError, match="'x' is empty"):
        tab.type("", "x", 2)


def test_removing_the_same_row_twice_removes_one(tab):
    assert tab.do("remove_sample", row=1).do("remove_sample", row=1).y == [4, 2]


@pytest.mark.parametrize("rows", [30, 3000])
def test_a_drag_is_marked_everywhere_and_one_action_takes_it_back(tab, rows):
    def said():
        saved = io.BytesIO()
        write_report(tab.study, saved)
        page = words(diagnose.render(viewed(tab.study))["findings.children"])
        return ["were edited" in page, b"were edited" in saved.getvalue(), tab.scene.data.edited]

    rss = tab.upload(simulated(rows)).do("drop", columns=["x2"]).study.squares
    assert said() == [False] * 3
    tab.do("drag_y", to=[0.1, 0.2, 0.3])
    assert said() == [True] * 3
    assert tab.session.can_restore_data
    assert tab.do("restore_data").study.squares == pytest.approx(rss, rel=1e-12)
    assert said() == [False] * 3
    assert tab.study.plan.features == ("x0", "x1")


@pytest.mark.parametrize("by_upload", [True, False])
def test_after_a_restart_the_same_table_brings_back_the_model_and_remedies(tab, by_upload):
    table = simulated(3000)
    tab.upload(table).do("drop", columns=["x2"]).do("use_ridge").do("drag_y", to=[0.1, 0.2, 0.3])
    rss = tab.study.squares
    tab.restart(None if by_upload else table)
    with pytest.raises(InputError, match="Open the file again"):
        _ = tab.study
    tab.upload(table) if by_upload else tab.do("refresh")
    assert tab.study.squares == pytest.approx(rss)
    assert tab.do("undo").do("undo").do("undo").study.plan.features == ("x0", "x1", "x2")


def test_after_a_restart_another_table_or_an_example_starts_afresh(tab):
    tab.upload(simulated(3000)).do("drop", columns=["x2"]).restart()
    assert tab.upload(simulated(3000, seed=1)).scene.baseline is None
    tab.restart()
    assert tab.do("open_example", value="line").study.problem.design.samples == 20


def test_each_remedy_is_taken_back_alone(tab):
    first = tab.do("open_example", value="houses").study.model
    tab.do("drop", columns=["south"]).do("combine", columns=["area_m2", "area_ft2"])
    tab.do("rescale", value="centre").do("use_ridge").do("put_back", column="south")
    assert (tab.scene.method.name, tab.scene.model.scaling) == ("ridge", "centre")
    assert tab.study.plan.features[-2:] == ("south", "mean(area_m2, area_ft2)")
    tab.do("put_back", column="mean(area_m2, area_ft2)").do("use_least_squares")
    assert tab.scene.baseline.model == first
    assert tab.do("rescale", value="none").study.model == first
    assert tab.scene.baseline is None


def test_unticking_a_feature_keeps_before(tab):
    before = tab.do("open_example", value="houses").do("use_ridge").scene.baseline
    assert tab.do("toggle_feature", column="age").scene.baseline == before
    shown = diagnose.render(viewed(tab.study))
    assert "Dropped age" in words(shown["remedies.children"])
    assert "from least squares" in words(shown["coefficients.children"])


def test_one_update_makes_one_report(tab, monkeypatch):
    from hatspace.diagnosis import report

    made, make = [], report.make_report
    monkeypatch.setattr(report, "make_report", lambda *a, **k: made.append(1) or make(*a, **k))
    tab.do("open_example", value="houses")
    diagnose.render(viewed(tab.study))
    diagnose.render_rows(viewed(tab.study))
    assert len(made) == 1
