import numpy as np
from dash.development.base_component import Component

from hatspace import compact_json
from hatspace.lessons.stepping import ALL_ACTIONS
from hatspace.models.model import Model
from hatspace.pages.explore.frames import frame_of
from hatspace.pages.views import View
from hatspace.palette import LIGHT
from hatspace.scenes.actions import apply
from hatspace.scenes.examples import example_scene
from hatspace.scenes.scene import plain_scene, scene_from
from hatspace.scenes.store import Store
from hatspace.scenes.study import Study
from hatspace.scenes.tables import scene_of
from hatspace.tables.options import ReadOptions
from hatspace.tables.reader import read_table


def example(name="three-points"):
    return Study(example_scene(name), Store())


def study_of(columns, **model):
    store = Store()
    table = read_table(columns, ReadOptions(case="merge"))
    return Study(scene_of("test", table, Model("y", **model), store), store)


def simulated(rows, features=3, seed=0):
    values = np.random.default_rng(seed).normal(size=(features + 1, rows))
    columns = {f"x{at}": 10.0**at * (column + 3) for at, column in enumerate(values[1:])}
    return {**columns, "y": values.sum(axis=0) + 50}


def after(study, kind, **arguments):
    """Through JSON, as the scene goes to the browser and back."""
    scene = apply(study, {"type": kind, **arguments}, ALL_ACTIONS)
    return study.of(scene_from(compact_json.loads(compact_json.dumps(plain_scene(scene)))))


def drawn(study, page="explore"):
    return compact_json.loads(compact_json.dumps(frame_of(study, page)))


def elements(tree):
    """Every element of a Markup's content, outermost first."""
    for part in tree:
        if isinstance(part, list):
            yield part
            yield from elements(part[2:])


def words(shown):
    """The text of Dash components, of a Markup's content, or of a list of either."""
    if isinstance(shown, Component):
        return words(getattr(shown, "children", None) or getattr(shown, "content", None))
    if isinstance(shown, list) and len(shown) > 1 and isinstance(shown[1], dict):
        return words(shown[2:]) + " " * (shown[0] in ("td", "th", "dt", "dd", "p", "li"))
    if isinstance(shown, list | tuple):
        return "".join(map(words, shown))
    return shown if isinstance(shown, str) else ""


def viewed(study, page="explore"):
    return View(study, LIGHT, page)


def tips(study):
    return {
        handle["name"]: np.array(handle["at"])
        for handle in drawn(study)["pictures"]["space"]["handles"]
    }


def every_row(study):
    batches = list(study.table.map(lambda batch: batch.cells(), ""))
    return {
        name: [cell for batch in batches for cell in batch[name]]
        for name in study.scene.data.columns
    }


def independent_rss(study):
    rows = every_row(study)
    table = np.array(
        [rows[name] for name in (*study.plan.features, study.plan.model.target)], dtype=float
    ).T
    table = table[np.isfinite(table).all(axis=1)]
    X = np.column_stack([np.ones(len(table))] * study.plan.model.intercept + [table[:, :-1]])
    return np.sum((table[:, -1] - X @ np.linalg.lstsq(X, table[:, -1], rcond=1e-12)[0]) ** 2)
