"""What the reader decides survives a scene, so the page reports what the terminal does."""

import numpy as np
import pandas as pd
import pytest

import hatspace
from hatspace.models.model import Model
from hatspace.scenes.files import open_scene, save_scene
from hatspace.scenes.scene import plain_scene, scene_from
from hatspace.scenes.store import Store
from hatspace.scenes.study import Study
from hatspace.scenes.tables import scene_of
from hatspace.tables.reader import read_table
from tests.scenes.helpers import after

LEVELS = ["rare", "aabb", "NA", "AaBb"]


def simulated(rows):
    random = np.random.default_rng(4)
    genes = random.choice(LEVELS[1:], rows)
    genes[1:3] = "rare"
    return pd.DataFrame(
        {
            "gene": pd.Categorical(genes, LEVELS),
            "seen": pd.to_datetime(random.integers(0, 900, rows), unit="D"),
            "y": random.choice(["no", "yes"], rows),
        }
    )


@pytest.mark.parametrize("rows", [40, 900])
def test_levels_units_and_a_two_valued_target(tmp_path, rows):
    frame, store = simulated(rows), Store()
    X = np.column_stack(
        [
            np.ones(rows),
            *(frame.gene == level for level in LEVELS[1:]),
            frame.seen.dt.date.map(lambda day: day.toordinal() - 719_163),
        ]
    ).astype(float)
    expected = np.linalg.lstsq(X, (frame.y == "yes").to_numpy(float))[0]

    scene = scene_from(plain_scene(scene_of("test", read_table(frame), Model("y"), store)))
    with (tmp_path / "scene").open("wb") as file:
        save_scene(scene, store, file)
    studies = [Study(each, store) for each in (scene, open_scene(tmp_path / "scene", store))]
    for report in (hatspace.diagnose(frame, "y"), *(study.report for study in studies)):
        record = report.to_dict()
        assert list(record["coefficients"])[1:4] == [f"gene[{level}]" for level in LEVELS[1:]]
        assert list(record["coefficients"].values()) == pytest.approx(expected)
        assert report.table.columns["seen"].unit == "date"
        assert "0 for 'no' and 1 for 'yes'" in " ".join(record["notes"])
    with pytest.raises(hatspace.InputError, match="holds labels"):
        after(studies[0], "drag_y", to=[0.1, 0.2, 0.3])
