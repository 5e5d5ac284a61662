"""Visits all that a published site offers, through the calls that its worker makes.

Run as a script, it can import only what a site ships. It also runs in Pyodide.
"""

import json
import re
import sys
from importlib.machinery import PathFinder
from pathlib import Path
from tempfile import TemporaryDirectory

SOLVERS_SETTINGS = {
    "descent-rate.value": 0.6,
    "cause.value": "collinearity",
    "noise.value": -16,
    "forgetting.value": 0.94,
}
ON_DIAGNOSE = [
    {"type": "open_example", "value": "houses"},
    {"type": "add_test", "value": "rooms, age"},
    {"type": "toggle_pruning"},
    {"type": "drop", "columns": ["south"]},
    {"type": "combine", "columns": ["area_m2", "area_ft2"]},
    {"type": "rescale", "value": "standardise"},
    {"type": "use_components"},
    {"type": "clear_remedies"},
    {"type": "set_weights", "value": "age"},
    {"type": "set_formula", "value": "log(price) ~ poly(area_m2, 2) + C(rooms) * north"},
    {"type": "set_formula", "value": "price ~ area_m2 | rooms"},
    {"type": "set_formula", "value": "price ~ area_m2 | rooms + north + south"},
    {"type": "set_formula", "value": "price ~ area_m2 + log(area_m2 + 30)"},
    {"type": "set_formula", "value": "log(price + 30) ~ price + rooms"},
    {"type": "open_example", "value": "study"},
    {"type": "set_inference", "value": "region"},
    {"type": "shake"},
]


class OnlyWhatShips(PathFinder):
    def __init__(self):
        from hatspace.publishing.contents import is_shipped
        from hatspace.publishing.fetching import pins

        self.is_shipped = is_shipped
        self.packages = {"hatspace", "geometry", "solvers", "_plotly_utils"}
        self.packages |= {pin.name for pin in pins()} | sys.stdlib_module_names
        # Whatever has been loaded so far must ask again.
        for name in [*sys.modules]:
            if name.partition(".")[0] in ("hatspace", "geometry", "solvers") or not self.has(name):
                del sys.modules[name]

    def has(self, name):
        package = name.partition(".")[0]
        if package not in self.packages and not package.startswith(("_sysconfig", "__")):
            return False
        return self.is_shipped(name.replace(".", "/") + "/__init__.py")

    def find_spec(self, name, *more):
        return super().find_spec(name, *more) if self.has(name) else None


def write_large_scene(path):
    """Too many rows to travel with the scene, and two columns that nearly agree."""
    import numpy as np

    from hatspace.models.model import Model
    from hatspace.scenes.files import save_scene
    from hatspace.scenes.store import Store
    from hatspace.scenes.tables import scene_of
    from hatspace.tables.batch import Batch
    from hatspace.tables.table import Table

    a, b, noise = np.random.RandomState(0).normal(size=(3, 3000))
    table = Table.of([Batch(np.arange(1, 3001), {"a": a, "b": a + b / 40, "y": a + noise})])
    store = Store()
    with path.open("wb") as file:
        save_scene(scene_of("large", table, Model("y"), store), store, file)


def tour():
    """Gives the figures that each stop showed in the panel of readouts."""
    from hatspace.lessons.library import all_steps
    from hatspace.publishing.in_worker import Responder
    from hatspace.publishing.rehearsal import Visitor
    from hatspace.scenes.examples import EXAMPLES
    from hatspace.scenes.methods import TITLES

    responder = Responder({})
    visitor = Visitor(responder)
    visitor.start("explore")
    visitor.shown |= SOLVERS_SETTINGS | {"location.href": "http://localhost/"}
    readouts = {}

    def stop(page="explore", **action):
        visitor.act(page, action)
        visitor.look("scenes-view", page)
        assert visitor.shown["message.data"] is None, action
        assert not visitor.shown["scene.data"].get("view", {}).get("refused_formula"), action
        panel = json.dumps(visitor.shown["readouts.content"])
        figures = re.findall(r'"data-value": "(.+?)"', panel)
        readouts[f"{len(readouts)} {str(action)[:70]}"] = [float(figure) for figure in figures]

    def dialog(name, page="explore"):
        visitor.shown["dialog.data"] = name
        visitor.look("dialog-view", page)

    def save(kind):
        status, content = responder.save(kind, json.dumps(visitor.shown["scene.data"]))
        assert status == 200, content
        return content

    for method in TITLES:
        stop(type="set_method", value=method)
    for name in EXAMPLES:
        stop(type="open_example", value=name)
        visitor.look("solvers-view", "solvers")
        visitor.look("diagnose-view", "diagnose")
        visitor.look("rows-view", "diagnose")
        for picture in ("compare", "region"):
            stop(type="set_inference", value=picture)
    for action in ON_DIAGNOSE:
        stop(**action)
        visitor.look("diagnose-view", "diagnose")
        visitor.look("rows-view", "diagnose")
    for name in ("share", "working", "data"):
        dialog(name)
    with TemporaryDirectory() as folder:
        write_large_scene(Path(folder, "large"))
        opened = json.loads(responder.open(f"{folder}/large", "large.hatspace")[1])
    stop(type="open", scene=opened["scene"])
    stop(type="use_ridge")
    visitor.look("diagnose-view", "diagnose")
    visitor.look("rows-view", "diagnose")
    visitor.look("all-rows-view", "explore")
    save("report")
    save("scene")
    for name, step in all_steps():
        stop("lessons", type="go_to_step", name=name, step=step)
        stop("lessons", type="advance", value=1)
    stop("lessons", type="start_draft")
    dialog("editor", "lessons")
    assert not any("This model needs" in each["reply"] for each in visitor.exchanges)
    return readouts


if __name__ == "__main__":
    sys.meta_path[sys.meta_path.index(PathFinder)] = OnlyWhatShips()
    print(json.dumps(tour()))
