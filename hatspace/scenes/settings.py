"""Actions that choose the model, the method and the view."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, TypeAdapter

from hatspace.errors import InputError
from hatspace.models.model import Model
from hatspace.models.resolving import find_column, resolve
from hatspace.notation import Notation
from hatspace.scenes.drags import with_guess_at
from hatspace.scenes.methods import LEAST_SQUARES
from hatspace.scenes.placement import named_camera, place
from hatspace.scenes.scene import Camera, Method, MethodName, Scene, View
from hatspace.scenes.study import Study

_METHOD = TypeAdapter(Method)


def with_model(study: Study, **changes: Any) -> Scene:
    model = tidied(replace(study.model, **changes))
    return replace(study.scene, model=model).with_view(guess=None, framing=None)


def tidied(model: Model) -> Model:
    """Degrees and combined columns go when the feature that they belong to does."""
    features = model.features or ()
    combined = tuple((name, members) for name, members in model.combined if name in features)
    degrees = tuple((name, k) for name, k in model.degrees if name in features and k > 1)
    return replace(model, degrees=degrees, combined=combined)


def set_target(study: Study, value: str) -> Scene:
    """The old target becomes a feature if the features were never chosen."""
    target = find_column(study.table, value)
    if study.scene.model.features is None:
        model = Model(target, None, study.scene.model.intercept)
        return replace(study.scene, model=model, baseline=None).with_view(guess=None, framing=None)

    def retargeted(model: Model) -> Model:
        made_of_it = {name for name, members in model.combined if target in members}
        features = (name for name in model.features or () if name not in (target, *made_of_it))
        return replace(model, target=target, features=tuple(features))

    return _with_both_models(study, retargeted)


def set_feature(study: Study, column: str, value: bool) -> Scene:
    chosen = set(study.model.features or ())
    chosen = chosen | {column} if value else chosen - {column}
    return with_model(study, features=tuple(name for name in study.table.columns if name in chosen))


def toggle_feature(study: Study, column: str) -> Scene:
    return set_feature(study, column, column not in (study.model.features or ()))


def set_all_features(study: Study, value: bool) -> Scene:
    model = Model(study.scene.model.target, None if value else (), study.scene.model.intercept)
    return replace(study.scene, model=model).with_view(guess=None, framing=None)


def set_degree(study: Study, column: str, value: int) -> Scene:
    def raised(model: Model) -> Model:
        return replace(model, degrees=(*(dict(model.degrees) | {column: value}).items(),))

    resolve(study.table, raised(study.model))
    return _with_both_models(study, raised)


def add_square(study: Study, value: str) -> Scene:
    return set_degree(study, value, 2)


def set_intercept(study: Study, value: bool) -> Scene:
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
    scene, method = study.scene, replace(study.scene.method, name=value)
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
    return set_option(study, "penalty", float(f"{10**value:.2g}"))


def set_pair(study: Study, terms: Annotated[tuple[str, ...], Field(max_length=2)]) -> Scene:
    if unknown := set(terms) - set(study.plan.names):
        raise InputError(f"The model has no term {unknown.pop()!r}.")
    return study.scene.with_view(pair=terms, guess=None, framing=None)


def set_pair_member(study: Study, place: Annotated[int, Field(ge=0, le=1)], value: str) -> Scene:
    """Choosing the other member swaps them, and choosing nothing draws one column alone."""
    names = [study.plan.names[term] for term in study.pair] + [""]
    if names[1 - place] == value:
        names[1 - place] = names[place]
    names[place] = value
    return set_pair(study, tuple(filter(None, names[:2])))


def set_guess(study: Study, value: bool) -> Scene:
    if not value:
        return study.scene.with_view(guess=None)
    placement, plane = place(study), study.frame.plane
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
