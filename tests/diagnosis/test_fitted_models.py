"""Audits of statsmodels results, against those results' own figures."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import hatspace
from tests.diagnosis.tables import labels

ROWS = 400
RANDOM = np.random.default_rng(0)
A, B, D, NOISE = RANDOM.normal(size=(4, ROWS))
FRAME = pd.DataFrame(
    {
        "a": A,
        "b": A + B / 5,
        "c": D + 9,
        "g": labels(np.digitize(A + D, [-1, 0, 1]), "g"),
        "w": np.exp(A),
        "y": A + NOISE,
        "yes": 1 * (2 * A + NOISE > 1),
        "count": RANDOM.poisson(np.exp(A)),
    }
)


def generalized_vif(result, feature):
    """As R's car takes it, from the coefficients' correlations."""
    covariance = result.cov_params().drop(index="Intercept", columns="Intercept")
    own = covariance.index.str.fullmatch(rf"{feature}(\[.*)?")
    parts = (covariance.loc[chosen, chosen] for chosen in (own, ~own))
    return np.prod([np.linalg.det(part) for part in parts]) / np.linalg.det(covariance)


@pytest.mark.parametrize("right", ["a + b + np.log(c) + C(g)", "g + a - 1", "a * g + I(c**2)"])
@pytest.mark.parametrize("weights", [None, FRAME["w"]])
def test_least_squares_keeps_its_names_and_figures(right, weights):
    given = smf.ols if weights is None else lambda *both: smf.wls(*both, weights=weights)
    result = given(f"y ~ {right}", FRAME).fit()
    record = hatspace.diagnose(result).to_dict()
    for key, theirs in {"coefficients": result.params, "standard_errors": result.bse}.items():
        assert record[key] == pytest.approx(theirs.rename({"Intercept": "intercept"}).to_dict())


@pytest.mark.parametrize(
    "model",
    [
        smf.logit("yes ~ a + b + c + g", FRAME),
        smf.poisson("count ~ a + b + c + g", FRAME, exposure=FRAME["c"]),
        smf.glm("yes ~ a + b + c + g", FRAME, family=sm.families.Binomial()),
        smf.glm(
            "w ~ a + b + c + g",
            FRAME.assign(w=np.exp(FRAME["y"])),
            family=sm.families.Gamma(sm.families.links.Log()),
        ),
        smf.glm(
            "count ~ a + b + c + g", FRAME, family=sm.families.Poisson(), var_weights=FRAME["c"]
        ),
    ],
)
def test_a_glm_has_cars_vifs_and_no_coefficients(model):
    result = model.fit(disp=0, tol=1e-12)
    report = hatspace.diagnose(result)
    assert report.vif == pytest.approx({n: generalized_vif(result, n) for n in "abcg"}, rel=1e-5)
    assert report.to_dict()["coefficients"] is None
    assert "Least-squares coefficients" not in repr(report)
    assert "final working weights" in repr(report)


def test_a_probit_has_the_weights_of_the_same_glm():
    family = sm.families.Binomial(sm.families.links.Probit())
    glm = smf.glm("yes ~ a + b + c", FRAME, family=family).fit(tol=1e-12)
    probit = smf.probit("yes ~ a + b + c", FRAME).fit(disp=0)
    assert hatspace.diagnose(probit).vif == pytest.approx(hatspace.diagnose(glm).vif, rel=1e-5)


@pytest.mark.filterwarnings("ignore:The design matrix")
def test_a_fit_on_arrays_and_what_it_does_differently():
    X = sm.add_constant(np.column_stack([A, B, A + B]))
    y = np.where(np.arange(ROWS) < 3, np.nan, NOISE)
    report = hatspace.diagnose(sm.OLS(y, X, missing="drop").fit(cov_type="HC1"))
    assert report.findings[0].equation == "x3 = x1 + x2"
    assert "HC1" in report.notes[0]
    assert "left out 3 rows" in report.notes[1]


OLS = smf.ols("y ~ a + b", FRAME)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((OLS,), "not the model"),
        ((OLS.fit(), "y"), "alone"),
        ((OLS.fit_regularized(alpha=0.1),), "penalised OLS"),
        ((smf.rlm("y ~ a", FRAME).fit(),), "RLM"),
        ((smf.gls("y ~ a", FRAME).fit(),), "GLS"),
    ],
)
def test_other_fits_are_refused(arguments, words):
    with pytest.raises(hatspace.InputError, match=words):
        hatspace.diagnose(*arguments)


@pytest.mark.parametrize("right", ["a * g + b", "c * g * C(b > 0)", "g + g:a", "a * c + g:b + b"])
def test_an_interaction_is_judged_as_car_does(right):
    result = smf.logit(f"yes ~ {right}", FRAME).fit(disp=0, tol=1e-12)
    report = hatspace.diagnose(result)
    assert sorted(report.plan.names[1:]) == sorted(result.params.index[1:])
    covariance = result.cov_params().iloc[1:, 1:]
    for feature, terms in report.plan.places.items():
        own = covariance.index.isin([report.plan.names[at] for at in terms])
        parts = [np.linalg.slogdet(covariance.loc[each, each])[1] for each in (own, ~own)]
        expected = np.exp(sum(parts) - np.linalg.slogdet(covariance)[1])
        assert report.vif[feature] == pytest.approx(expected, rel=1e-5)


def test_an_audited_interaction_is_one_feature():
    full, small = (smf.ols(f"y ~ {right}", FRAME).fit() for right in ("a * g", "a + g"))
    report = hatspace.diagnose(full, tests=["a:g"])
    assert report.plan.features == ("g", "a", "a:g")
    assert report.tests[0].test.f == pytest.approx(full.compare_f_test(small)[0])
    with pytest.raises(hatspace.InputError, match="pass the table"):
        report.exported("r")
