"""What the table of samples holds."""

from typing import Any

import numpy as np

from hatspace.scenes.study import Study
from solvers.rank import CUT_OFF

_FEATURES_TYPED = 4


def sample_table(study: Study, concealed: bool) -> dict[str, Any]:
    """The rows' numbers, and the columns. One with an `action` can be typed in."""
    data = study.scene.data
    plan = study.plan
    features = plan.features
    if len(features) > _FEATURES_TYPED:
        features = tuple(dict.fromkeys(filter(None, (plan.terms[at].column for at in study.pair))))

    def typed(name: str, colour: str) -> dict[str, Any]:
        action = {"type": "set_cell", "column": name}
        column = {"title": study.labels[name], "name": name, "colour": colour, "action": action}
        return column | {"values": data.columns[name]}

    def computed(title: str, colour: str, values: Any) -> dict[str, Any]:
        cells = np.full(len(data.rows), np.nan)
        if not concealed:
            drawn = values[: len(study.samples)] / study.roots
            cells[study.samples] = np.where(
                abs(drawn) > CUT_OFF * abs(study.problem.y).max(), drawn, 0
            )
        return {"title": title, "colour": colour, "values": cells.tolist()}

    targets = plan.model.columns_in(plan.model.target)
    read = [column for name in features for column in plan.model.columns_in(name)]
    names = dict.fromkeys((*read, *filter(None, [plan.model.weights])))
    columns = [
        typed(name, "column") for name in names if name in data.columns and name not in targets
    ]
    columns += [typed(name, "y") for name in targets]
    if study.scene.method.name == "weighted":
        weights = data.weights or [1.0] * len(data.rows)
        action = {"type": "set_weight"}
        columns.append({"title": "weight", "colour": "muted", "action": action, "values": weights})
    if len(columns) < 3 and not plan.model.absorbed:
        columns.append(computed("Py", "fit", study.fit.fitted))
    return {"rows": data.rows, "columns": [*columns, computed("e", "residual", study.fit.residual)]}
