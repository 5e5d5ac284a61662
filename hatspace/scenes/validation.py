"""Cross-validation from one small summary per fold."""

import operator
from dataclasses import replace
from functools import reduce

import numpy as np

from geometry.problem import Problem
from geometry.remedies import averaging_weights, cross_validated_errors
from hatspace.models.plan import plan_model
from hatspace.models.problem import build_problem
from hatspace.models.summary import Summary, plan_terms, summarise
from hatspace.scenes.methods import run_method
from hatspace.scenes.study import Study
from solvers.arrays import Array

FOLDS = 5


def held_out_error(study: Study, gaps: frozenset[str]) -> float:
    """On the rows that are complete in `gaps` too. NaN if there are too few."""

    def fitter(training: Problem) -> Array:
        return run_method(training, study.scene.method).working[:, None]

    found = splits(study, gaps)
    return float(cross_validated_errors(found, fitter)[0]) if found else np.nan


def splits(study: Study, gaps: frozenset[str] = frozenset()) -> list[tuple[Problem, Problem]]:
    """A training problem and a held-out one for each fold."""
    plan = plan_model(study.table, study.scene.model, gaps)
    # Absorbed effects come from all the rows, and then so do a combination's weights.
    combinations = () if plan.model.absorbed else study.sources.combinations
    members = (term for edit in combinations for term in edit.terms)
    terms = tuple(dict.fromkeys((*plan_terms(plan), *members)))
    folds = [fold for fold in summarise(study.table, terms, plan.selection, FOLDS) if fold.samples]

    def recombined(summary: Summary, training: Summary) -> Problem:
        """Combined columns get their weights from the training rows, like any other estimate."""
        rows = summary.rows.copy()
        for edit in combinations:
            known = training.columns(edit.terms)
            weights = averaging_weights(known[:, :-1], known[:, -1], plan.model.intercept)
            places = [at for at, term in enumerate(summary.terms) if term.column == edit.column]
            rows[:, places[:1]] = (summary.columns(edit.terms) @ weights)[:, None]
        return build_problem(plan, [], replace(summary, rows=rows))

    found = []
    for held_out in folds if len(folds) > 1 else []:
        training = reduce(operator.add, (fold for fold in folds if fold is not held_out))
        found.append((recombined(training, training), recombined(held_out, training)))
    return found
