"""`apply(study, action)`: the one way in which a scene changes."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from pydantic import ConfigDict, ValidationError, validate_call

from hatspace.errors import InputError
from hatspace.scenes import drags, hypotheses, inference, remedies, settings, typing_in
from hatspace.scenes.examples import example_scene
from hatspace.scenes.scene import Scene, first_problem
from hatspace.scenes.study import Study

Action = Callable[..., Scene]


def open_example(_: Study, value: str) -> Scene:
    return example_scene(value)


ACTIONS: tuple[Action, ...] = (
    drags.drag_y,
    drags.drag_column,
    drags.drag_guess,
    drags.drag_sample,
    drags.set_gap,
    typing_in.set_cell,
    typing_in.set_weight,
    typing_in.add_sample,
    typing_in.remove_sample,
    settings.set_formula,
    settings.set_weights,
    settings.toggle_gaps_as_level,
    settings.set_target,
    settings.set_feature,
    settings.toggle_feature,
    settings.set_all_features,
    settings.add_square,
    settings.set_degree,
    settings.set_intercept,
    settings.set_method,
    settings.set_option,
    settings.set_penalty_power,
    settings.set_pair,
    settings.set_pair_member,
    settings.set_guess,
    settings.set_twice,
    settings.set_concealed,
    settings.set_private,
    settings.toggle,
    settings.look,
    settings.orbit,
    settings.set_notation,
    hypotheses.add_test,
    hypotheses.remove_test,
    inference.set_inference,
    inference.compare_models,
    inference.show_region,
    inference.shake,
    remedies.drop,
    remedies.combine,
    remedies.rescale,
    remedies.use_ridge,
    remedies.use_components,
    remedies.use_least_squares,
    remedies.toggle_pruning,
    remedies.set_max_vif,
    remedies.toggle_kept,
    remedies.put_back,
    remedies.clear_remedies,
    open_example,
)


def apply(study: Study, action: Mapping[str, Any], known: tuple[Action, ...] = ACTIONS) -> Scene:
    """An action is its function's name as `type`, with that function's arguments."""
    arguments = dict(action)
    name = arguments.pop("type", None)
    function = next((each for each in known if each.__name__ == name), None)
    if function is None:
        raise InputError("The page asked for something that this server does not do. Reload it.")
    try:
        return _checked(function)(study, **arguments)
    except ValidationError as error:
        raise InputError(f"That value cannot be used ({first_problem(error)}).") from error


@cache
def _checked(function: Action) -> Action:
    return validate_call(config=ConfigDict(arbitrary_types_allowed=True))(function)
