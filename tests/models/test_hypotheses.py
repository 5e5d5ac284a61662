"""Joint tests and contrasts."""

import numpy as np
import pytest
import statsmodels.formula.api as smf

from hatspace.errors import InputError
from tests import reference
from tests.models.tables import diagnosed, survey


def with_total():
    frame = survey()
    return frame.assign(total=frame.a + frame.b)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("a, b", "a = 0, b = 0"),
        ("g", "g[T.south] = 0, g[T.west] = 0"),
        ("b:a", "a:b = 0"),
        ("g[south] = g[west]", "g[T.south] = g[T.west]"),
        ("2*a - b/4 = 0.5, g[west]", "2*a - 0.25*b = 0.5, g[T.west] = 0"),
        ("a = b = 0.1", "a = b, b = 0.1"),
        ("a + b, 2 * a + 2 * b = 0", "a + b = 0"),
        ("-intercept + 1 == `lot area`", "Intercept + area = 1"),
        ("lot area − a", "area = a"),
    ],
)
def test_hypotheses_agree_with_statsmodels(ours, theirs):
    frame = survey()
    (found,) = diagnosed("y ~ a * b + g + `lot area`", frame, weights="w", tests=ours).tests
    frame["area"] = frame["lot area"]
    expected = smf.wls("y ~ a * b + g + area", frame, weights=frame.w).fit().f_test(theirs)
    test = found.test
    assert (test.f, test.p) == pytest.approx((expected.fvalue, expected.pvalue))
    assert (test.df, test.residual_df) == (expected.df_num, expected.df_denom)


def test_what_an_exact_dependency_leaves_can_be_tested():
    frame = with_total()
    report = diagnosed("y ~ a + b + total", frame, tests=["a + total", "a, b, total", "a = b"])
    fit = smf.ols("y ~ a + b", frame).fit()
    one, whole, difference = report.tests
    assert (one.sum.estimate, one.sum.standard_error) == pytest.approx((fit.params.a, fit.bse.a))
    assert (whole.test.f, whole.test.df) == pytest.approx((fit.fvalue, 2))
    assert difference.test.f == pytest.approx(fit.f_test("a = b").fvalue)
    joint = report.findings[0].joint
    assert joint.test.f == pytest.approx(fit.fvalue)
    name = joint.sum.text.removesuffix(" + total")
    assert joint.sum.estimate == pytest.approx(fit.params[name])


@pytest.mark.parametrize(
    ("hypothesis", "message"),
    [
        ("a", "a, b and total are exactly dependent"),
        ("a, b", "a, b and total are exactly dependent"),
        ("a, pos", "exactly dependent"),
        ("a + b = 1", "exactly dependent"),
        ("pos = 1, pos = 2", "contradict"),
        ("pos - pos = 1", "says nothing"),
        ("poss", r"no term 'poss'.*Did you mean pos\?"),
        ("pos * a = 1", "Only sums"),
        ("g + pos = 1", r"g has 2 coefficients.*g\[south\] or g\[west\]"),
        ("pos / 0", "divided by 0"),
        ("pos = 1e999", "beyond"),
        ("", "A name is missing"),
    ],
)
def test_a_hypothesis_is_refused_with_the_reason(hypothesis, message):
    with pytest.raises(InputError, match=message):
        diagnosed("y ~ a + b + total + pos + g", with_total(), tests=[hypothesis])


@pytest.mark.parametrize("seed", range(8))
def test_a_finding_gives_its_joint_test_and_a_steady_sum(seed):
    frame, random = survey(seed=seed), np.random.default_rng(seed)
    unit = 10 ** random.uniform(-3, 3) * random.choice([-1, 1])
    frame["near"] = unit * (frame.a + random.normal(0, 10 ** random.uniform(-3, -1), len(frame)))
    (found,) = diagnosed("y ~ a + b + near", frame).findings
    fit = smf.ols("y ~ a + b + near", frame).fit()
    assert found.joint.test.f == pytest.approx(fit.f_test("a = 0, near = 0").fvalue, rel=1e-6)
    total = fit.t_test(found.joint.sum.text)
    assert found.joint.sum.estimate == pytest.approx(total.effect[0], rel=1e-6)
    assert found.joint.sum.standard_error == pytest.approx(total.sd[0, 0], rel=1e-4)
    assert found.joint.sum.standard_error < 1.3 * smf.ols("y ~ a + b", frame).fit().bse.a


@reference.needed
def test_the_long_run_effect_on_fertility(cli):
    formula = "gfr ~ pe + pe_1 + pe_2 + ww2 + pill"
    file = reference.path("real", "fertil3.csv")
    output = cli("diagnose", file, "--formula", formula, "--test", "pe + pe_1 + pe_2 = 0")[1]
    assert "Well determined, in coefficients: pe + pe_1 + pe_2 = 0.101 ± 0.030" in " ".join(
        output.split()
    )
    assert output.count("0.101 ± 0.030") == 2


def test_other_programs_spellings_are_understood():
    texts = ["C(k)[T.6] = 0", "k[6] = 0", "poly(a, 2)", "a"]
    tests = [it.test for it in diagnosed("y ~ poly(a, 2) + C(k)", tests=texts).tests]
    assert tests[0] == tests[1]
    assert tests[2] == tests[3]


@pytest.mark.parametrize(
    ("text", "advice"), [("g[north] = g[west]", "base level"), ("(a + b)/2", "without brackets")]
)
def test_the_advice_fits_the_mistake(text, advice):
    with pytest.raises(InputError, match=advice):
        diagnosed("y ~ a + b + g", tests=[text])
