"""What the table of samples holds."""

from typing import Any

import numpy as np

from hatspace.scenes.study import Study
from solvers.rank import CUT_OFF

_FEATURES_TYPED = 4


def sample_table(study: Study, concealed: bool) -> dict[str, Any]:
    """The rows' numbers, and the columns. One with an `action` can be typed in."""
    data, plan = study.scene.data, study.plan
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
            drawn = values[: len(study.samples)]
            cells[study.samples] = np.where(
                abs(drawn) > CUT_OFF * abs(study.problem.y).max(), drawn, 0
            )
        return {"title": title, "colour": colour, "values": cells.tolist()}

    columns = [typed(name, "column") for name in features if name in data.columns]
    columns.append(typed(plan.model.target, "y"))
    if study.scene.method.name == "weighted":
        weights = data.weights or [1.0] * len(data.rows)
        action = {"type": "set_weight"}
        columns.append({"title": "weight", "colour": "muted", "action": action, "values": weights})
    if len(columns) < 3:
        columns.append(computed("Py", "fit", study.fit.fitted))
    return {"rows": data.rows, "columns": [*columns, computed("e", "residual", study.fit.residual)]}
