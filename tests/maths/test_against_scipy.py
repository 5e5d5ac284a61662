"""What is written in numpy so that it runs in a browser, against scipy and exact answers."""

import itertools
import math

import numpy as np
import pytest
import scipy.linalg
from scipy import optimize, sparse, special
from scipy.cluster import hierarchy
from scipy.sparse import csgraph
from scipy.spatial.distance import pdist, squareform

import hatspace
from geometry.clusters import connected_components, first_of_group, leaf_order
from geometry.curves import lowest_point
from geometry.distributions import chi_squared_quantile, f_quantile, f_tail, t_critical
from solvers.pivoting import pivot_order

FREEDOMS = (1, 2, 3, 7, 23, 24, 200, 10_000)


@pytest.mark.parametrize(("df", "residual_df"), list(itertools.product(FREEDOMS, FREEDOMS)))
def test_f_in_the_middle_and_far_into_the_tail(df, residual_df):
    for f in (0, 1e-9, 0.3, 0.99, 1, 1.01, 1.3, 4, 50, 1e6, math.inf):
        expected = special.fdtrc(df, residual_df, f)
        assert f_tail(f, df, residual_df) == pytest.approx(expected, rel=2e-12, abs=1e-250)
    expected = special.fdtri(df, residual_df, 0.95)
    assert f_quantile(0.95, df, residual_df) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("rows", [1, 5, 10**3, 10**6, 10**9, 10**12])
def test_many_rows_cost_no_digits(rows):
    for f in (0.01, 1, 3, 30):
        exact = math.exp(-rows / 2 * math.log1p(2 * f / rows))
        assert f_tail(f, 2, rows) == pytest.approx(exact, rel=2e-14, abs=0)
    assert t_critical(0.95, rows) == pytest.approx(special.stdtrit(rows, 0.975), rel=1e-14)


@pytest.mark.parametrize("df", [*FREEDOMS, 10**6])
def test_chi_squared(df):
    assert chi_squared_quantile(0.01, df) == pytest.approx(special.chdtri(df, 0.99), rel=1e-12)


def test_what_has_no_p_value():
    assert all(math.isnan(f_tail(*case)) for case in [(math.nan, 1, 5), (2, 0, 5), (2, 1, 0)])


@pytest.mark.parametrize(("rows", "columns", "rank"), [(5, 5, 3), (20, 90, 20), (150, 150, 130)])
@pytest.mark.parametrize("smallest", [1, 1e-11])
def test_pivots_are_those_of_lapack(rows, columns, rank, smallest):
    random = np.random.default_rng(rank)
    left = np.linalg.qr(random.normal(size=(rows, rank)))[0] * np.geomspace(1, smallest, rank)
    X = left @ random.normal(size=(rank, columns))
    order = pivot_order(X, rank)
    assert order[:rank].tolist() == scipy.linalg.qr(X, pivoting=True)[2][:rank].tolist()
    assert sorted(order) == list(range(columns))


@pytest.mark.parametrize("columns", [1, 32, 33, 100])
def test_cholesky_across_blocks(columns):
    random = np.random.default_rng(columns)
    X = random.normal(size=(300, columns))
    y = random.normal(size=300)
    fit = hatspace.fit(X, y, method="cholesky")
    assert fit.coefficients == pytest.approx(np.linalg.lstsq(X, y)[0], abs=1e-13)


@pytest.mark.parametrize("seed", range(10))
def test_components(seed):
    linked = np.random.default_rng(seed).random((40, 40)) < 0.02
    count, labels = connected_components(linked | linked.T)
    expected = csgraph.connected_components(linked | linked.T)
    assert (count, labels.tolist()) == (expected[0], expected[1].tolist())


@pytest.mark.parametrize("seed", range(5))
def test_groups_of_long_shuffled_chains(seed):
    random = np.random.default_rng(seed)
    chain = random.permutation(20_000)
    kept = random.random(len(chain) - 1) > 0.001
    one, other = chain[:-1][kept], chain[1:][kept]
    links = sparse.coo_array((np.ones(len(one)), (one, other)), (len(chain), len(chain)))
    labels = np.unique(first_of_group(one, other, len(chain)), return_inverse=True)[1]
    assert labels.tolist() == csgraph.connected_components(links, directed=False)[1].tolist()


@pytest.mark.parametrize("lowest", [-25, -19.5, -7.3, 0.2, 4])
def test_the_lowest_point_between_bounds(lowest):
    def function(x):
        return np.expm1((x - lowest) / 3) ** 2

    expected = optimize.minimize_scalar(function, bounds=(-20, 1), options={"xatol": 1e-9})
    found = lowest_point(function, -20, 1)
    assert found == pytest.approx(np.clip(lowest, -20, 1), abs=1e-9)
    assert found == pytest.approx(expected.x, abs=1e-6)


@pytest.mark.parametrize("count", range(2, 11))
def test_the_leaf_order_is_the_shortest_that_the_tree_allows(count):
    gaps = pdist(np.random.default_rng(count).normal(size=(count, 3)))
    distances = squareform(gaps)

    def orders(node):
        if node.is_leaf():
            return [[node.id]]
        pairs = list(itertools.product(orders(node.left), orders(node.right)))
        return [a + b for a, b in pairs] + [b + a for a, b in pairs]

    allowed = orders(hierarchy.to_tree(hierarchy.linkage(gaps, "average")))
    best = min(allowed, key=lambda order: distances[order[:-1], order[1:]].sum())
    assert leaf_order(distances).tolist() in (best, best[::-1])
