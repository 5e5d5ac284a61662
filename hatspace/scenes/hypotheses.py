"""Actions on the hypotheses that the Diagnose page tests."""

from typing import Annotated

from pydantic import Field

from hatspace import limits
from hatspace.errors import InputError
from hatspace.scenes.scene import Scene
from hatspace.scenes.study import Study


def add_test(
    study: Study, value: Annotated[str, Field(max_length=limits.HYPOTHESIS_CHARACTERS)]
) -> Scene:
    """One that is refused is kept too, to be mended, until the next takes its place."""
    text = " ".join(value.split())
    kept = [outcome.hypothesis for outcome in study.report.tests if outcome.hypothesis != text]
    if text and len(kept) >= limits.HYPOTHESES:
        raise InputError(f"The page keeps {limits.HYPOTHESES} tests. Remove one first.")
    return study.scene.with_view(hypotheses=(*kept, text) if text else (*kept,))


def remove_test(study: Study, value: str) -> Scene:
    kept = (text for text in study.scene.view.hypotheses if " ".join(text.split()) != value)
    return study.scene.with_view(hypotheses=(*kept,))
