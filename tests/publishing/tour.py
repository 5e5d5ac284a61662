"""Shows everything that a published site offers, as a script, in a Python that lacks the rest."""

import io
import sys

ABSENT = "scipy polars orjson pyarrow pandas fastexcel pyreadstat chardet dask fastapi starlette"
sys.modules.update(dict.fromkeys(ABSENT.split()))


def tour():
    from hatspace.lessons.library import all_steps
    from hatspace.lessons.stepping import ALL_ACTIONS
    from hatspace.pages import app, views  # noqa: F401
    from hatspace.pages.diagnose import page as diagnose
    from hatspace.pages.explore import page as explore
    from hatspace.pages.saved_report import write_report
    from hatspace.pages.solvers import advice, descent, experiments, race
    from hatspace.palette import LIGHT
    from hatspace.scenes.actions import apply
    from hatspace.scenes.examples import EXAMPLES, example_scene
    from hatspace.scenes.methods import TITLES
    from hatspace.scenes.store import Store
    from hatspace.scenes.study import Study

    def view(study, page="explore", **action):
        return views.View(study.of(apply(study, action, ALL_ACTIONS)), LIGHT, page)

    start = Study(example_scene(), Store())
    for name in EXAMPLES:
        shown = view(start, type="open_example", value=name)
        for render in (explore.render, diagnose.render, diagnose.render_rows, race.render_race):
            render(shown)
        write_report(shown.study, io.BytesIO())
        advice.render_advice(shown, None, None, None, None)
    descent.render_descent(view(start, type="set_method", value="auto"), 0.6, None)
    experiments.render_sweep(shown, "collinearity", -16)
    experiments.render_stream(shown, 0.94)
    for method in TITLES:
        explore.render(view(start, type="set_method", value=method))
    for name, step in all_steps():
        explore.render(view(start, "lessons", type="go_to_step", name=name, step=step))


if __name__ == "__main__":
    tour()
