"""Actions that open the two pictures of inference."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from geometry.region import MOST_REFITS
from hatspace.errors import InputError
from hatspace.scenes.methods import LEAST_SQUARES
from hatspace.scenes.scene import Inference, Method, Scene
from hatspace.scenes.settings import set_pair
from hatspace.scenes.study import Study

_REFITS_A_SHAKE = 100


def set_inference(study: Study, value: Inference) -> Scene:
    """Tests and regions are those of least squares, so any other method gives way."""
    scene = study.scene.with_view(inference=value, refits=0, guess=None, twice=False, framing=None)
    if value == "none" or scene.method.name in LEAST_SQUARES:
        return scene
    return replace(scene, method=Method())


def compare_models(study: Study, value: tuple[str, ...]) -> Scene:
    """`value` names the features that the smaller model lacks."""
    if unknown := set(value) - set(study.plan.features):
        raise InputError(f"The model has no feature {unknown.pop()!r}.")
    return set_inference(study, "compare").with_view(tested=value)


def show_region(study: Study, terms: Annotated[tuple[str, ...], Field(max_length=2)]) -> Scene:
    return set_inference(study.of(set_pair(study, terms)), "region")


def shake(study: Study) -> Scene:
    """More refits, or none again once there are as many as can be drawn."""
    refits = study.scene.view.refits + _REFITS_A_SHAKE
    return study.scene.with_view(refits=refits if refits <= MOST_REFITS else 0)
