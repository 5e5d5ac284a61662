"""Actions that choose the model, the method and the view."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, TypeAdapter

from hatspace import limits
from hatspace.errors import InputError
from hatspace.models.formulas import read_formula
from hatspace.models.model import Model
from hatspace.models.resolving import find_column, resolve
from hatspace.models.writing import formula_text
from hatspace.notation import Notation
from hatspace.scenes.drags import with_guess_at
from hatspace.scenes.methods import LEAST_SQUARES
from hatspace.scenes.placement import named_camera, place
from hatspace.scenes.scene import Camera, Method, MethodName, Scene, View
from hatspace.scenes.study import Study

_METHOD = TypeAdapter(Method)


def with_model(study: Study, **changes: Any) -> Scene:
    """With these fields of the model changed. The picture is framed afresh."""
    return _holding(study.scene, tidied(replace(study.model, **changes)))


def _holding(scene: Scene, model: Model) -> Scene:
    return replace(scene, model=model).with_view(guess=None, framing=None, refused_formula=None)


def tidied(model: Model) -> Model:
    """Degrees and definitions go when the last feature that needs them does."""
    features = model.features or ()
    names = (model.target, *features, *model.absorbed)
    variables = {variable for name in names for variable in model.variables_in(name)}
    columns = {column for name in names for column in model.columns_in(name)}
    return replace(
        model,
        degrees=tuple((name, k) for name, k in model.degrees if name in features and k > 1),
        combined=tuple(pair for pair in model.combined if pair[0] in columns),
        variables=tuple(pair for pair in model.variables if pair[0] in variables),
        interactions=tuple(pair for pair in model.interactions if pair[0] in names),
    )


def set_formula(
    study: Study, value: Annotated[str, Field(max_length=limits.FORMULA_CHARACTERS)]
) -> Scene:
    """A formula that cannot be fitted is kept as text, and the model stays as it was."""
    if " ".join(value.split()) in ("", " ".join(formula_text(study.model).split())):
        return study.scene.with_view(refused_formula=None)
    try:
        return with_formula(study, value)
    except InputError:
        return study.scene.with_view(refused_formula=value)


def with_formula(study: Study, text: str) -> Scene:
    """Raises if the model cannot be fitted. Remedies stay as long as they still compare."""
    old = study.model
    new = read_formula(study.table, text, old.weights, old.gaps_as_level)
    scaling = "none" if new.interactions else old.scaling
    new = tidied(replace(new, scaling=scaling, combined=old.combined))
    scene = _holding(study.scene, new)
    if (new.target, new.spans_constant, new.absorbed) != (
        old.target,
        old.spans_constant,
        old.absorbed,
    ):
        scene = replace(scene, baseline=None)
    _ = study.of(scene).problem
    return scene


def set_weights(study: Study, value: str) -> Scene:
    """An empty name is no weights. A column that becomes the weights stops being a feature."""
    weights = find_column(study.table, value) if value else None

    def weighted(model: Model) -> Model:
        features = tuple(name for name in model.features or () if name != weights)
        return replace(model, weights=weights, features=features)

    return _with_both_models(study, weighted)


def toggle_gaps_as_level(study: Study) -> Scene:
    """If the features were never chosen, factors that are mostly gaps come and go with it."""
    scene = study.scene
    value = not scene.model.gaps_as_level
    if scene.model.features is None and scene.baseline is None:
        return _holding(scene, replace(scene.model, gaps_as_level=value))
    return _with_both_models(study, lambda model: replace(model, gaps_as_level=value))


def set_target(study: Study, value: str) -> Scene:
    """The old target becomes a feature if the features were never chosen."""
    if value == study.model.target:
        return study.scene
    target = find_column(study.table, value)
    if study.scene.model.features is None:
        model = replace(study.scene.model, target=target, degrees=(), scaling="none")
        return replace(_holding(study.scene, tidied(model)), baseline=None)

    def retargeted(model: Model) -> Model:
        made_of_it = {name for name, members in model.combined if target in members}
        variables = tuple(pair for pair in model.variables if pair[0] != target)
        return replace(
            _without_columns(model, {target, *made_of_it}), target=target, variables=variables
        )

    return _with_both_models(study, retargeted)


def columns_used(model: Model) -> set[str]:
    """Those whose boxes are ticked: in a feature, or absorbed."""
    names = (*(model.features or ()), *model.absorbed)
    return {column for name in names for column in model.columns_in(name)}


def _without_columns(model: Model, columns: set[str]) -> Model:
    def kept(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(
            name
            for name in names
            if columns.isdisjoint((name, *model.variables_in(name), *model.columns_in(name)))
        )

    absorbed = kept(model.absorbed)
    intercept = model.spans_constant and not absorbed
    return replace(
        model, features=kept(model.features or ()), absorbed=absorbed, intercept=intercept
    )


def set_feature(study: Study, column: str, value: bool) -> Scene:
    """Unticking a column, or a feature, takes out all that is made of it."""
    model = study.model
    features = study.model.features or ()
    if not value:
        return with_model(study, **vars(_without_columns(model, {column})))
    if column in columns_used(model) or column not in study.table.columns:
        return with_model(study)
    in_order = [name for name in study.table.columns if name in (*features, column)]
    was_in_order = [name for name in in_order if name != column] == list(features)
    return with_model(study, features=(*in_order,) if was_in_order else (*features, column))


def toggle_feature(study: Study, column: str) -> Scene:
    is_in = column in columns_used(study.model) or column in (study.model.features or ())
    return set_feature(study, column, not is_in)


def set_all_features(study: Study, value: bool) -> Scene:
    """All leaves any absorbed factors as they are, and None takes them out too."""
    model = replace(study.scene.model, features=None, degrees=(), scaling="none")
    if not value:
        model = replace(model, features=(), absorbed=(), intercept=model.spans_constant)
    return _holding(study.scene, tidied(model))


def set_degree(study: Study, column: str, value: int) -> Scene:
    def raised(model: Model) -> Model:
        return replace(model, degrees=(*(dict(model.degrees) | {column: value}).items(),))

    resolve(study.table, raised(study.model))
    return _with_both_models(study, raised)


def add_square(study: Study, value: str) -> Scene:
    return set_degree(study, value, 2)


def set_intercept(study: Study, value: bool) -> Scene:
    if study.model.absorbed:
        raise InputError("The absorbed factors hold the intercept, so it cannot be changed.")
    scene = _with_both_models(study, lambda model: replace(model, intercept=value))
    return scene.with_view(pair=())


def _with_both_models(study: Study, change: Callable[[Model], Model]) -> Scene:
    """A change that is no remedy applies to "before" too, so the two stay comparable."""
    scene = with_model(study, **vars(change(study.model)))
    if scene.baseline is None:
        return scene
    before = replace(scene.baseline, model=tidied(change(scene.baseline.model)))
    return replace(scene, baseline=before)


def set_method(study: Study, value: MethodName) -> Scene:
    """A method that changes the problem starts from settings that show the change."""
    scene = study.scene
    method = replace(study.scene.method, name=value)
    if value not in LEAST_SQUARES and scene.view.inference != "none":
        scene = scene.with_view(inference="none", framing=None)
    if value == "ridge" and method.penalty is None:
        method = replace(method, penalty=float(f"{study.problem.design.samples / 3:.1g}"))
    if value == "weighted" and scene.data.weights is None:
        scene = scene.with_data(weights=[5.0] + [1.0] * (len(scene.data.rows) - 1))
    return replace(scene, method=method)


def set_option(
    study: Study, name: Literal["penalty", "components", "steps", "rate", "standardise"], value: Any
) -> Scene:
    method = _METHOD.validate_python({**vars(study.scene.method), name: value})
    return replace(study.scene, method=method)


def set_penalty_power(study: Study, value: Annotated[float, Field(ge=-12, le=12)]) -> Scene:
    """λ = 10^value, to two digits."""
    return set_option(study, "penalty", float(f"{10**value:.2g}"))


def set_pair(study: Study, terms: Annotated[tuple[str, ...], Field(max_length=2)]) -> Scene:
    """Draw these terms in the plain picture of the fit, whatever picture was shown before."""
    return _with_pair(study, terms).with_view(inference="none", refits=0)


def _with_pair(study: Study, terms: tuple[str, ...]) -> Scene:
    if unknown := set(terms) - set(study.plan.names):
        raise InputError(f"The model has no term {unknown.pop()!r}.")
    return study.scene.with_view(pair=terms, guess=None, framing=None)


def set_pair_member(study: Study, place: Annotated[int, Field(ge=0, le=1)], value: str) -> Scene:
    """Choosing the other member swaps them, and choosing nothing draws one column alone."""
    names = [study.plan.names[term] for term in study.pair] + [""]
    if names[1 - place] == value:
        names[1 - place] = names[place]
    names[place] = value
    return _with_pair(study, tuple(filter(None, names[:2])))


def set_guess(study: Study, value: bool) -> Scene:
    """A new guess starts in the plane and a little aside from Py, so that both show."""
    if not value:
        return study.scene.with_view(guess=None)
    placement = place(study)
    plane = study.frame.plane
    closest = placement.y @ plane.T @ plane
    aside = np.array([-0.35, 0.5, 0.0]) * placement.unit @ placement.rotation.T
    return with_guess_at(study, placement, closest + aside)


def set_twice(study: Study, value: bool) -> Scene:
    return study.scene.with_view(twice=value)


def set_concealed(study: Study, value: bool) -> Scene:
    return study.scene.with_view(concealed=value)


def toggle(
    study: Study, name: Literal["guess", "twice", "concealed", "intercept", "standardise"]
) -> Scene:
    """Two quick clicks cancel, even if the second comes before the first is drawn."""
    scene = study.scene
    match name:
        case "guess":
            return set_guess(study, scene.view.guess is None)
        case "intercept":
            return set_intercept(study, not scene.model.intercept)
        case "standardise":
            return set_option(study, name, not scene.method.standardise)
        case _:
            return scene.with_view(**{name: not getattr(scene.view, name)})


def look(study: Study, value: Literal["home", "edge", "residual"]) -> Scene:
    """Turn the camera to a named view. Home also frames the picture afresh."""
    if value == "home":
        return study.scene.with_view(camera=View.camera, data_camera=View.data_camera, framing=None)
    return study.scene.with_view(camera=named_camera(study, value))


def orbit(study: Study, camera: Camera | None = None, data_camera: Camera | None = None) -> Scene:
    view = study.scene.view
    return study.scene.with_view(
        camera=camera or view.camera, data_camera=data_camera or view.data_camera
    )


def set_notation(study: Study, value: Notation) -> Scene:
    return study.scene.with_view(notation=value)


def set_private(study: Study, value: bool) -> Scene:
    return study.scene.with_data(private=value)
