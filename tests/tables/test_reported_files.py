"""Files on which other tools have been reported wrong."""

import json

import pytest

from tests import reference

ON_READING = [
    case
    for case in reference.cases("reports")
    if case.values[0] is None or "level" not in case.values[0]["expected"]
]


@pytest.mark.parametrize("case", ON_READING)
def test_it_gives_the_clean_fit_at_once_or_after_one_answer(case, cli):
    arguments = ["diagnose", reference.path("reports", case["file"]), *case["args"], "--json"]
    code, output, errors = cli(*arguments)
    outputs = [output]
    if code:
        assert case.get("or_asks_about", "no question") in errors
        offers = [offer.split(" (")[0] for offer in errors.split(" Choose ")[1].split(") or ")]
        outputs = [cli(*arguments, *offer.split())[1] for offer in offers]
    expected = case["expected"]
    (report,) = (
        report
        for report in map(json.loads, filter(None, outputs))
        if report["r_squared"] == pytest.approx(expected["r_squared"], rel=1e-9)
    )
    assert (report["rows_used"], report["rank"]) == (expected["rows_used"], expected["rank"])
    for name, value in expected["coefficients"].items():
        assert report["coefficients"][name] == pytest.approx(value, rel=1e-8)
    for word in expected.get("notes_name", []):
        assert word in " ".join(report["notes"])
