"""The record of one F test, with its words and its JSON."""

import math
from dataclasses import dataclass
from typing import Any

from geometry.hypotheses import FTest
from hatspace.wording import MINUS, number


@dataclass(frozen=True)
class Sum:
    """Of coefficients."""

    text: str
    estimate: float
    standard_error: float

    @property
    def as_equation(self) -> str:
        return f"{self.text} = {self.figures} s.e."

    @property
    def figures(self) -> str:
        """To the second digit of the error.

        >>> Sum("a + b", 0.100719, 0.029803).figures
        '0.101 ± 0.030'
        """
        decimals = 1 - math.floor(math.log10(self.standard_error))
        if not 0 <= decimals <= 7 or abs(self.estimate) >= 1e6:
            return f"{number(self.estimate)} ± {number(self.standard_error, 2)}"
        return f"{self.estimate:.{decimals}f} ± {self.standard_error:.{decimals}f}".replace(
            "-", MINUS
        )


@dataclass(frozen=True)
class Outcome:
    hypothesis: str
    test: FTest
    sum: Sum | None
    """What a hypothesis fixes, if that is one number. For a group, what is well determined."""
    features: tuple[str, ...]
    """If the hypothesis is that these are all zero."""

    @property
    def statistic(self) -> str:
        """Such as "F(2, 97) = 4.1, p = 0.02"."""
        test = self.test
        p = f"= {number(test.p, 2)}" if test.p else f"< 1e{MINUS}300"
        return f"F({test.df}, {test.residual_df}) = {number(test.f, 3)}, p {p}"

    @property
    def as_answer(self) -> str:
        """For a hypothesis that the user asked."""
        if self.sum is None:
            return f"{self.statistic}."
        return f"{self.statistic}. {self.sum.text} is {self.sum.figures} (standard error)."

    @property
    def as_joint_test(self) -> str:
        """For the features of a finding."""
        words = f"Joint {self.statistic}."
        if self.sum is None:
            return words
        return f"{words} Well determined, in coefficients: {self.sum.as_equation}"

    def to_dict(self) -> dict[str, Any]:
        return {
            "hypothesis": self.hypothesis,
            "f": self.test.f,
            "df": self.test.df,
            "residual_df": self.test.residual_df,
            "p": self.test.p,
            "combination": self.sum and self.sum.text,
            "estimate": self.sum and self.sum.estimate,
            "standard_error": self.sum and self.sum.standard_error,
        }
