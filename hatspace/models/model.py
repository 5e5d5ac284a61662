"""What the user asks to fit."""

from dataclasses import dataclass
from typing import Literal

Scaling = Literal["none", "centre", "standardise"]


@dataclass(frozen=True)
class Model:
    target: str
    features: tuple[str, ...] | None = None
    """None stands for every usable column but the target."""
    intercept: bool = True
    degrees: tuple[tuple[str, int], ...] = ()
    scaling: Scaling = "none"
    """How numeric features are expressed. It applies with an intercept only."""
    combined: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Columns made by averaging others, with their members."""
