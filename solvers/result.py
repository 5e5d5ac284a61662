"""What every method returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from solvers.arrays import Array, Mask
from solvers.design import Design

LinearMap = Callable[[Array], Array]
Status = Literal["solved", "stopped", "diverged"]


@dataclass(frozen=True, eq=False)
class Fit:
    method: str
    coefficients: Array
    """One per column of X. Where `determined` is false, one choice among many that fit alike."""
    determined: Mask
    rank: int
    fitted: Array = field(repr=False)
    residual: Array = field(repr=False)
    note: str
    """What was done and why, in a sentence."""
    project: LinearMap = field(repr=False)
    """What this method makes of a vector, or of each column of a matrix, in the place of y."""
    solve: LinearMap = field(repr=False)
    """The same, as coefficients of the design's working columns."""
    working: Array = field(repr=False)
    """`solve(y)`."""
    status: Status = "solved"
    """Only "solved" is an answer. Otherwise the coefficients are where an iteration ended."""
    path: Array | None = field(default=None, repr=False)
    """The coefficients at each step, for methods that take steps."""
    losses: Array | None = field(default=None, repr=False)
    """The residual sum of squares at each step of an iteration."""

    @property
    def converged(self) -> bool:
        return self.status == "solved"


def make_fit(
    method: str,
    design: Design,
    y: Array,
    solve: LinearMap,
    note: str,
    project: LinearMap | None = None,
    **known: Any,
) -> Fit:
    """Fill a record from a method's `solve`. `known` holds fields that it has already."""
    working = known.pop("working") if "working" in known else solve(y)
    if "fitted" not in known:
        known["fitted"] = project(y) if project else design.working() @ working
    if "residual" not in known:
        known["residual"] = y - known["fitted"]
    known.setdefault("coefficients", design.coding.to_terms @ working)
    known.setdefault("determined", design.span.determined)
    known.setdefault("rank", design.span.rank)
    project = project or (lambda values: design.working() @ solve(values))
    return Fit(method, note=note, project=project, solve=solve, working=working, **known)
