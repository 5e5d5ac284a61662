"""The card under the scenes on the Lessons page."""

from markupsafe import Markup

from hatspace.lessons.facts import Facts
from hatspace.lessons.library import current_step, lessons
from hatspace.lessons.typeset import formula, prose
from hatspace.markup import macros
from hatspace.scenes.study import Study


def lesson_card(study: Study) -> Markup:
    place, step = study.scene.lesson, current_step(study.scene)
    if place is None or step is None:
        return macros("lessons").contents(lessons())
    facts, waiting = Facts(study), bool(step.ask) and not place.revealed
    texts = {
        "text": prose(step.text, facts),
        "ask": prose(step.ask, facts),
        "answer": "" if waiting else prose(step.answer, facts),
        "formula": "" if waiting or not step.formula else formula(step.formula, facts),
    }
    return macros("lessons").step(lessons()[place.name], place, step, texts, waiting)
