"""One factor as ANOVA draws it: each level's samples, its mean, and the mean of all."""

import numpy as np

from hatspace.scenes.axes import draw_axes
from hatspace.scenes.picture import Picture
from hatspace.scenes.study import Study
from hatspace.wording import distinct_labels
from solvers.arrays import Array

_MOST_LEVELS = 8


def is_one_way(study: Study) -> bool:
    """Whether the model is an intercept and one factor with few enough levels to draw."""
    _, *terms = study.plan.terms
    is_factor = len(study.plan.features) == 1 and all(term.level is not None for term in terms)
    return study.problem.has_intercept and is_factor and 0 < len(terms) < _MOST_LEVELS


def draw_groups(study: Study, concealed: bool) -> Picture:
    (factor,) = study.plan.features
    count = len(study.plan.terms)
    drawn = len(study.samples)
    groups = (study.problem.design.working(slice(drawn))[:, 1:] > 0) @ np.arange(1, count)
    y = study.problem.y[:drawn] / study.roots
    working = study.problem.best.working
    means = working[0] + np.append(0.0, working[1:])
    low, high = min([*y, *means]), max([*y, *means])
    margin = 0.1 * (high - low) or 1.0
    ranges = np.array([[-0.5, count - 0.5], [low - margin, high + margin]])

    def placed(across: Array, up: Array) -> Array:
        points = np.stack(np.broadcast_arrays(across, up), axis=-1)
        return 2 * (points - ranges[:, 0]) / np.diff(ranges)[:, 0] - 1

    caption = (
        "Each point is one sample. Solid lines are group means, and the dashed one is overall."
    )
    if study.plan.model.weights:
        caption = caption.replace("group means", "weighted group means")
    picture = Picture(2, "Data space", "Each point is one sample." if concealed else caption)
    others = [str(term.level) for term in study.plan.terms[1:]]
    base = [level for level in study.plan.levels[factor] if level not in others]
    levels = distinct_labels([base[0] if len(base) == 1 else "the rest", *others], 48 // count)
    names = [study.labels[factor], study.labels[study.plan.model.target]]
    draw_axes(picture, names, ranges, np.ones(2), levels=levels)
    # Side by side within a group, so that no residual hides another.
    order = np.array([np.sum(groups[:at] == group) for at, group in enumerate(groups)])
    across = groups + 0.6 * ((order + 0.5) / np.bincount(groups, minlength=count)[groups] - 0.5)
    if not concealed:
        overall = study.problem.ones @ study.problem.y / study.problem.design.samples
        picture.stroke("guess", placed(ranges[0], overall))
        picture.stroke(
            "fit", placed(np.arange(float(count))[:, None] + [-0.38, 0.38], means[:, None])
        )
        picture.stroke("stem", placed(across[:, None], np.column_stack([y, means[groups]])))
    picture.stroke("dot" if drawn <= 40 else "small dot", placed(across, y))
    return picture
