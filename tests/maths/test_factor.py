"""The fast routes to a triangular factor, against exact fractions and plain numpy."""

import numpy as np
import pytest

from geometry.exact import as_fractions, exact_fit
from geometry.influence import outlying_rows
from solvers.factor import condition_number, triangular_factor, triangular_inverse


@pytest.mark.parametrize("overlapping", [1, 2, 6])
@pytest.mark.parametrize("gap", [1e-2, 1e-5])
def test_variances_lose_digits_as_the_condition_number_and_not_its_square(gap, overlapping):
    X = np.random.default_rng(0).normal(size=(3000, 8))
    for at in range(2, 2 + overlapping):
        X[:, at] = X[:, 0] + at * X[:, 1] + gap * X[:, at]
    X *= 10.0 ** np.arange(8)
    exact = exact_fit(as_fractions(X), as_fractions(X[:, 0])).inverse.diagonal().astype(float)
    factor = triangular_factor(X)
    variances = np.sum(triangular_inverse(factor) ** 2, axis=1)
    assert variances == pytest.approx(exact, rel=1e-15 * condition_number(factor), abs=0)


@pytest.mark.parametrize("count", [1, 32, 33, 100])
def test_a_triangle_is_inverted_across_panels(count):
    upper = np.linalg.qr(np.random.default_rng(0).normal(size=(200, count)), mode="r")
    assert triangular_inverse(upper) == pytest.approx(np.linalg.inv(upper), abs=1e-14)


def test_rows_that_break_a_rule_by_very_different_amounts_are_all_found():
    rows = np.random.default_rng(0).normal(size=(1000, 30))
    rows[:, -1] = rows[:, 0] + rows[:, 1]
    rows[[5, 70, 900], -1] += [1, 0.03, 0.001]
    outlying, is_full_rank = outlying_rows(rows, 1 / 8, 40)
    assert np.flatnonzero(outlying).tolist() == [5, 70, 900]
    assert not is_full_rank
