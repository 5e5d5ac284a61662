"""The picture in which each sample is one point."""

from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary, proxy

import numpy as np

from hatspace.models.terms import Term, encode
from hatspace.scenes.axes import clipped, draw_axes, segments_of
from hatspace.scenes.picture import Picture, listed_points
from hatspace.scenes.study import Study
from hatspace.wording import counted, distinct_labels
from solvers.arrays import Array, Mask

_BOX = np.array([0.86, 0.86, 0.68])
"""Half the sides of the 3D box."""


@dataclass(frozen=True, eq=False)
class DataView:
    """One or two features along the floor, and y up, with the other terms held at their means."""

    study: Study

    @cached_property
    def features(self) -> list[Term]:
        terms = (self.study.plan.terms[at] for at in self.study.pair)
        return list(dict.fromkeys(_axis(term) for term in terms if term.column))

    @cached_property
    def held(self) -> Mask:
        """By term: whether it is held at its mean, as opposed to following the floor's axes."""
        return np.array([_axis(term) not in self.features for term in self.study.plan.terms])

    @property
    def is_partial(self) -> bool:
        """Whether heights are partial residuals, since more than the intercept is held."""
        problem = self.study.problem
        return bool(self.held.sum() > problem.has_intercept or problem.absorbed)

    @cached_property
    def means(self) -> Array:
        ones = self.study.problem.ones
        return ones @ self.study.problem.design.working() / (ones @ ones)

    def held_effect(self, working: Array) -> Array:
        """By drawn sample: what the held terms add to its fit, beyond their means."""
        return (self._rows - self.means) @ (working * self.held)

    @property
    def _rows(self) -> Array:
        study = self.study
        return study.problem.design.working(slice(len(study.samples))) / study.roots[:, None]

    @property
    def responses(self) -> Array:
        """y of the drawn samples, less any absorbed effects."""
        return self.study.problem.y[: len(self.study.samples)] / self.study.roots

    @cached_property
    def points(self) -> Array:
        """A row for each drawn sample: its place on the floor, then its height, in data units."""
        study = self.study
        floor = encode(study.drawn_rows, self.features) if self.features else study.drawn_rows.rows
        heights = self.responses - self.held_effect(study.fit.working)
        if study.problem.absorbed:
            # The floor has the features as they are, so each residual is set on the surface there.
            residuals = self.responses - self._rows @ study.fit.working
            heights = self.heights(np.asarray(floor, dtype=float), study.fit.working) + residuals
        return np.column_stack([floor, heights])

    @cached_property
    def ranges(self) -> Array:
        """A row of low and high for each axis."""
        framing = self.study.scene.view.framing
        kept = np.array(framing.ranges if framing else ()).reshape(-1, 2)
        is_kept = len(kept) == self.points.shape[1] and bool((kept[:, 0] < kept[:, 1]).all())
        if framing and is_kept and framing.dragged == "data":
            return kept
        points = self.points if len(self.points) else np.zeros((1, self.points.shape[1]))
        low = points.min(axis=0)
        high = points.max(axis=0)
        width = np.where(high - low > 1e-12 * np.abs(high), high - low, np.maximum(abs(high), 2))
        if is_kept:
            kept[:, 0] = np.minimum(kept[:, 0], low - 0.04 * width)
            kept[:, 1] = np.maximum(kept[:, 1], high + 0.04 * width)
            return kept
        # A few samples need room to be dragged into.
        margin = width * (0.1 if len(points) > 8 or len(low) == 3 else 0.3)
        return np.column_stack([low - margin, high + margin])

    @property
    def half_sides(self) -> Array:
        return _BOX if len(self.ranges) == 3 else np.ones(2)

    def to_picture(self, values: Array) -> Array:
        """From data units to the picture's box. `to_values` is the inverse."""
        low, high = self.ranges.T
        return (2 * (values - low) / (high - low) - 1) * self.half_sides

    def to_values(self, point: Array) -> Array:
        low, high = self.ranges.T
        return low + (point / self.half_sides + 1) / 2 * (high - low)

    def heights(self, floor: Array, working: Array) -> Array:
        """Of the surface that these coefficients give, above some places on the floor."""
        heights = np.full(len(floor), self.means @ (working * self.held))
        if self.study.problem.absorbed:
            heights += self.study.plan.target.shift
        for at in np.flatnonzero(~self.held):
            term = self.study.plan.terms[at]
            heights += working[at] * term.working(floor[:, self.features.index(_axis(term))])
        return heights


def _axis(term: Term) -> Term:
    """What a term is drawn against: its variable in its own units, without a power."""
    return term.unshifted._replace(power=1)


_VIEWS: WeakKeyDictionary[Study, DataView] = WeakKeyDictionary()


def kept_view(study: Study) -> DataView:
    """Every frame of a drag starts from the same study. A proxy lets that study be freed."""
    if study not in _VIEWS:
        _VIEWS[study] = DataView(proxy(study))
    return _VIEWS[study]


def draw_data_space(view: DataView, hidden: Set[str]) -> Picture:
    """In 2D for one drawn feature and in 3D for two. `hidden` may hold fit and residual."""
    study = view.study
    dimensions = len(view.ranges)
    picture = Picture(dimensions, "Data space", _caption(view))
    points = view.to_picture(view.points)
    draw_axes(picture, _axis_names(view), view.ranges, view.half_sides)
    if study.guess is not None:
        working = study.problem.best.solve(study.guess)
        picture.stroke("guess", _surface(view, working)[1])
        if "fit" in hidden or len(points) < 30:
            picture.stroke("guess stem", _stems(view, working))
    if "fit" not in hidden:
        sheet, lines = _surface(view, study.fit.working)
        picture.sheet = listed_points(sheet)
        picture.stroke("fit" if dimensions == 2 else "fit ruling", lines)
        if "residual" not in hidden:
            picture.stroke("stem", _stems(view, study.fit.working))
    picture.stroke("dot" if len(points) <= 40 else "small dot", points)
    picture.samples = {"places": study.samples.tolist(), "rows": study.drawn_rows.rows.tolist()}
    picture.samples["floor"] = -float(view.half_sides[-1])
    return picture


def _stems(view: DataView, working: Array) -> Array:
    floor = view.points[:, :-1]
    feet = np.column_stack([floor, view.heights(floor, working)])
    return view.to_picture(np.stack([view.points, feet], axis=1))


def _surface(view: DataView, working: Array) -> tuple[Array, Array]:
    """Quadrilaterals, of which a curve has none, and lines."""
    terms = view.study.plan.terms
    curved = any(term.power > 1 and not held for term, held in zip(terms, view.held, strict=True))

    def nodes_over(floor: Array) -> Array:
        return view.to_picture(np.column_stack([floor, view.heights(floor, working)]))

    if len(view.ranges) == 2:
        ends = view.ranges[0]
        places = np.linspace(ends[0], ends[1], 80) if curved else ends
        return np.zeros((0, 2)), clipped(segments_of(nodes_over(places[:, None])))
    count = 13 if curved else 7
    steps = [np.linspace(low, high, count) for low, high in view.ranges[:-1]]
    nodes = nodes_over(np.stack(np.meshgrid(*steps), axis=-1).reshape(-1, 2))
    grid = nodes.reshape(count, count, 3)
    if curved:
        lines = [
            np.stack([side[:, :-1], side[:, 1:]], axis=2) for side in (grid, grid.swapaxes(0, 1))
        ]
    else:
        lines = [side[:, [0, -1]] for side in (grid, grid.swapaxes(0, 1))]
        grid = grid[:: count - 1, :: count - 1]
    quads = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2)
    return quads.reshape(-1, 3), np.array(lines)


def _axis_names(view: DataView) -> list[str]:
    columns = [*(term.name for term in view.features), view.study.plan.model.target]
    *features, target = distinct_labels(columns, 28)
    return [*(features or ["sample"]), f"{target}, partial residual" if view.is_partial else target]


def _caption(view: DataView) -> str:
    study = view.study
    caption = "Each point is one sample, and residuals are vertical."
    if view.is_partial:
        held = counted(int(view.held.sum()) - study.problem.has_intercept, "other term")
        if study.problem.absorbed:
            held = f"{held} and the absorbed effects" if view.held.any() else "the absorbed effects"
        caption = f"Partial residuals: each point is a sample, with {held} held at the mean."
    if (drawn := len(study.samples)) < (samples := study.problem.design.samples):
        caption += f" {drawn} evenly spaced rows are drawn; all {samples:,} are fitted."
    return caption
