"""The rule by which `auto` picks a route. The advice on the Solvers page asks the same rule."""

from dataclasses import dataclass

from solvers.factor import GRAM_LIMIT

_TINY_ENTRIES = 2_000
MODEST_ENTRIES = 200_000
"""Up to this many entries in X, doubled precision costs only milliseconds."""
WELL_CONDITIONED = 100.0


@dataclass(frozen=True)
class Route:
    gram: bool
    """Factor XᵀX by Cholesky, not X by Householder QR."""
    doubled: bool
    """Refine with residuals in doubled precision."""
    reason: str

    @property
    def name(self) -> str:
        factoring = "Cholesky on XᵀX" if self.gram else "Householder QR"
        return f"{factoring}, refined" + (" in doubled precision" if self.doubled else "")


def gram_may_serve(rows: int, columns: int) -> bool:
    """Whether forming XᵀX can pay at this size. The condition number has the last word."""
    return rows >= columns and rows * columns > _TINY_ENTRIES


def choose_route(rows: int, columns: int, condition: float, full_rank: bool = True) -> Route:
    """`condition` is that of the independent columns, at unit length and without offsets."""
    entries = rows * columns
    gram = gram_may_serve(rows, columns) and full_rank and condition <= GRAM_LIMIT
    measured = f"the condition number is {condition:.2g}"
    if entries <= _TINY_ENTRIES:
        return Route(gram, True, "the problem is small, so every digit comes free")
    if condition > GRAM_LIMIT:
        return Route(gram, True, f"{measured}, so XᵀX would lose too many digits")
    doubled = condition > WELL_CONDITIONED and entries <= MODEST_ENTRIES
    if not gram:
        return Route(gram, doubled, "the columns are dependent, so XᵀX has no Cholesky factor")
    return Route(gram, doubled, f"{measured}, so refinement wins back what XᵀX loses")
