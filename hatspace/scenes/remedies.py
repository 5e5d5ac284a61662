"""Actions that treat collinearity. Each remembers the fit before the first of them."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from hatspace.errors import InputError
from hatspace.models.model import Scaling
from hatspace.scenes.methods import SHRINKING
from hatspace.scenes.scene import Baseline, Method, Positive, Pruning, Scene
from hatspace.scenes.settings import with_model
from hatspace.scenes.study import Study
from hatspace.tables.header import distinct
from hatspace.wording import listed, shortened


def drop(study: Study, columns: tuple[str, ...]) -> Scene:
    for name in columns:
        if above := [each for each in study.model.interactions_over(name) if each not in columns]:
            raise InputError(f"{name} is a main effect of {listed(above, 4)}. Drop that first.")
    features = tuple(name for name in study.plan.features if name not in columns)
    return _remedied(study, with_model(study, features=features))


def combine(study: Study, columns: tuple[str, ...]) -> Scene:
    """Replace these features by one: the mean of their z-scores."""
    if len(set(columns)) < 2 or not all(can_combine(study, name) for name in columns):
        raise InputError("Only two or more numeric features without powers can be combined.")
    name = distinct(f"mean({shortened(', '.join(columns), 40)})", set(study.table.columns))
    features = (*(other for other in study.plan.features if other not in columns), name)
    combined = (*study.plan.model.combined, (name, columns))
    return _remedied(study, with_model(study, features=features, combined=combined))


def can_combine(study: Study, column: str) -> bool:
    model = study.plan.model
    plain = column not in dict(model.degrees) and column not in dict(model.combined)
    if not plain or column not in study.plan.places or model.interactions_over(column):
        return False
    return study.plan.terms[study.plan.places[column][0]].is_column


def rescale(study: Study, value: Scaling) -> Scene:
    if study.plan.model.absorbed:
        raise InputError("The absorbed factors have centred the features already.")
    if not study.plan.model.intercept:
        raise InputError("Without an intercept, centring would change the model. Add one first.")
    return _remedied(study, with_model(study, scaling=value))


def use_ridge(study: Study, value: Positive | None = None) -> Scene:
    """`value` is λ. None leaves it to generalized cross-validation."""
    penalty = value and float(f"{value:.2g}")
    return _remedied(study, replace(study.scene, method=Method("ridge", penalty)))


def use_components(study: Study, value: int | None = None) -> Scene:
    if value is not None and value < 0:
        raise InputError("The number of components is 0 or more.")
    return _remedied(study, replace(study.scene, method=Method("pcr", components=value)))


def use_least_squares(study: Study) -> Scene:
    """Take back ridge or principal components, and keep the other remedies."""
    return _remedied(study, replace(study.scene, method=Method()))


def toggle_pruning(study: Study) -> Scene:
    return study.scene.with_view(pruning=None if study.scene.view.pruning else Pruning())


def set_max_vif(study: Study, value: Annotated[float, Field(gt=1, le=1e100)]) -> Scene:
    pruning = study.scene.view.pruning or Pruning()
    return study.scene.with_view(pruning=replace(pruning, max_vif=value))


def toggle_kept(study: Study, value: str) -> Scene:
    pruning = study.scene.view.pruning or Pruning()
    chosen = set(pruning.keep) ^ {value}
    keep = tuple(name for name in study.plan.features if name in chosen)
    return study.scene.with_view(pruning=replace(pruning, keep=keep))


def put_back(study: Study, column: str) -> Scene:
    """Undo one drop, or one combination, and keep the other remedies."""
    baseline = study.scene.baseline
    before = baseline.model if baseline else study.model
    returning = dict(study.model.combined).get(column, (column,))
    returning = (*returning, *before.main_effects(column))
    chosen = (set(study.plan.features) - {column}) | set(returning)
    combined = dict((*before.combined, *study.model.combined))
    order = dict.fromkeys((*(before.features or ()), *study.table.columns, *study.plan.features))
    degrees = {name: k for name, k in before.degrees if name in returning}
    scene = with_model(
        study,
        features=tuple(name for name in order if name in chosen),
        degrees=(*(dict(study.model.degrees) | degrees).items(),),
        combined=(*combined.items(),),
        variables=(*dict((*before.variables, *study.model.variables)).items(),),
        interactions=(*dict((*before.interactions, *study.model.interactions)).items(),),
    )
    return _remedied(study, scene) if baseline else scene


def clear_remedies(study: Study) -> Scene:
    if (baseline := study.scene.baseline) is None:
        return replace(study.scene, method=Method())
    scene = replace(study.scene, model=baseline.model, method=baseline.method, baseline=None)
    return scene.with_view(guess=None, framing=None)


def _remedied(study: Study, scene: Scene) -> Scene:
    """The baseline comes with the first remedy, and goes with the last."""
    before = study.scene.baseline or Baseline(study.model, Method())
    model = study.model if scene.model is study.scene.model else scene.model
    is_as_before = model == before.model and scene.method.name not in SHRINKING
    return replace(scene, baseline=None if is_as_before else before)
