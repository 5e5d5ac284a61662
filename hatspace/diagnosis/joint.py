"""What the data still determine: each group's joint test, and the hypotheses that users ask."""

from dataclasses import replace

import numpy as np

from geometry.hypotheses import (
    Combination,
    FTest,
    combination,
    has_noise,
    independent_rows,
    is_determined,
    is_tied_outside,
    joint_test,
    linear_test,
    steady_combination,
)
from geometry.problem import Problem
from hatspace.diagnosis.case import Case
from hatspace.diagnosis.equations import linear_sum
from hatspace.diagnosis.findings import Finding
from hatspace.diagnosis.outcomes import Outcome, Sum
from hatspace.errors import InputError
from hatspace.models.hypotheses import Hypothesis, read_hypothesis
from hatspace.models.plan import Plan
from hatspace.models.untargeted import NO_TARGET
from hatspace.wording import listed, shortened

_MOST_GROUPS = 24
_LONGEST_SUM = 12


def with_joint_tests(case: Case, findings: list[Finding]) -> list[Finding]:
    """Each group with the F test that its coefficients are all zero, if there is noise."""

    def tested(found: Finding) -> Finding:
        terms = case.terms_of(found.features)
        if found.kind in ("leak", "wide") or len(found.features) < 2:
            return found
        if (test := joint_test(case.problem, terms)) is None:
            return found
        steady = steady_combination(case.problem, terms) if len(terms) <= _LONGEST_SUM else None
        written = _written(case.symbols, steady) if steady else None
        return replace(
            found, joint=Outcome(", ".join(found.features), test, written, found.features)
        )

    if not has_noise(case.problem):
        return findings
    return [*map(tested, findings[:_MOST_GROUPS]), *findings[_MOST_GROUPS:]]


def run_test(plan: Plan, problem: Problem, text: str) -> Outcome:
    """One that the data cannot determine is refused, with the reason."""
    hypothesis = read_hypothesis(plan, text)
    text = " ".join(text.split())
    try:
        if plan.model.target == NO_TARGET:
            raise InputError("the model has no target.")
        if not has_noise(problem):
            raise InputError("no residual is left to measure the noise by.")
        test = (_of_features if hypothesis.features else _of_equations)(plan, problem, hypothesis)
    except InputError as error:
        raise InputError(f"{shortened(text, 60)!r} cannot be tested: {error}") from None
    weights = hypothesis.weights
    written = None
    if test.df == 1 and is_determined(problem, weights).all():
        written = _written(plan.names, combination(problem, weights[0]))
    return Outcome(text, test, written, hypothesis.features)


def _of_features(plan: Plan, problem: Problem, hypothesis: Hypothesis) -> FTest:
    """Relations among the features, or with their main effects, only cost degrees of freedom."""
    features = hypothesis.features
    terms = [term for name in features for term in plan.places[name]]
    under = {main for name in features for main in plan.model.main_effects(name)}
    allowed = [term for name in under for term in plan.places.get(name, ())]
    allowed += [0] if problem.has_intercept else []
    for name in features:
        if not problem.span.lengths[plan.places[name]].any():
            raise _undetermined(plan, problem, plan.places[name])
    test = None if is_tied_outside(problem, terms, allowed) else joint_test(problem, terms)
    if test is None:
        raise _undetermined(plan, problem, terms)
    return test


def _of_equations(plan: Plan, problem: Problem, hypothesis: Hypothesis) -> FTest:
    weights = hypothesis.weights
    values = hypothesis.values
    for row in weights[~is_determined(problem, weights)]:
        raise _undetermined(plan, problem, np.flatnonzero(row).tolist())
    kept = independent_rows(weights)
    if len(independent_rows(np.column_stack([weights, values]))) > len(kept):
        raise InputError("its equations contradict each other.")
    return linear_test(problem, weights[kept], values[kept])


def _undetermined(plan: Plan, problem: Problem, terms: list[int]) -> InputError:
    relations = problem.span.relations
    touching = [np.flatnonzero(each) for each in relations.T if each[terms].any()]
    tied = next((each for each in touching if set(each) - set(terms)), touching[0])
    names = [plan.names[term] for term in tied]
    if len(names) > 1:
        why = f"{listed(names, 6)} are exactly dependent, so their coefficients can trade off"
    elif plan.model.absorbed:
        why = f"nothing is left of {names[0]} once {absorbed_names(plan)} absorbed"
    else:
        why = f"{names[0]} is zero in every row used"
    return InputError(f"the data do not determine it, since {why}.")


def absorbed_names(plan: Plan) -> str:
    """With their verb, as in "firm and year are"."""
    return f"{listed(plan.model.absorbed)} {'are' if len(plan.model.absorbed) > 1 else 'is'}"


def _written(names: list[str], found: Combination) -> Sum:
    weights = {names[term]: weight for term, weight in found.weights.items()}
    text = linear_sum((weight, name) for name, weight in weights.items())
    return Sum(text, found.estimate, found.standard_error)
