"""A teacher's lessons: the file, its check, the editor's draft, and exercises."""

from pathlib import Path

import numpy as np
import pytest

from hatspace import InputError
from hatspace.elements import tag
from hatspace.lessons.exercises import judge
from hatspace.lessons.facts import Facts
from hatspace.lessons.files import lesson_text, parse_lesson
from hatspace.lessons.library import OUR_FOLDER
from hatspace.lessons.stepping import restarted, scene_at
from hatspace.lessons.typeset import faults_in, prose
from hatspace.lessons.working import show_working
from hatspace.pages.notated import notated
from hatspace.pages.session import started
from hatspace.scenes.links import link_of
from hatspace.scenes.scene import LessonPlace
from tests.scenes.helpers import after, drawn, elements, example, simulated, words
from tests.scenes.test_session import Tab

STORED = (Path(__file__).parent / "stored" / "v1-lesson.toml").read_text(encoding="utf-8")
HEAD = """title = "T"
summary = "S"
[[steps]]
title = "One"
text = "Fine"
[[steps]]
title = "Two"
"""


def opened(source, step=0, seed=None):
    return example().of(scene_at(example(), LessonPlace("own", step, source=source, seed=seed)))


def card(study):
    return drawn(study, "lessons")["contents"]["step"]


def test_our_lessons_and_a_stored_one_pass_the_check(cli, tmp_path):
    code, output, _ = cli("lessons", "check", OUR_FOLDER)
    assert (code, output.count("no faults")) == (0, len([*OUR_FOLDER.iterdir()]))
    (tmp_path / "old.toml").write_text(STORED, encoding="utf-8-sig")
    assert cli("lessons", "check", tmp_path)[:2] == (0, "old.toml: no faults\n")
    assert opened(STORED).scene.data.columns == {"t": [0, 1, 2, 3], "b": [6, 0, 0, 1]}


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ('text = "x"\nclaims = ["rank == 3"]', "'rank == 3' is false at the start: rank is 2"),
        ('text = "x"\nclaims = ["rank is 3"]', "not of the form"),
        ('text = "x"\nask = "?"\nanswer_claims = ["rss < 1"]', "false after the reveal"),
        ('text = "@rs@"', "Did you mean 'rss'?"),
        ('text = "@F@"', "does not determine"),
        ("text = '$\\frac{1}{$'", "stray brace"),
        ("text = '$\\begin{rows}a&b\\end{rows}$'", "& outside"),
        ('text = "$\\theta + \\beta$"', "single quotes"),
        ("text = 'x'\nask = '?'\nformula = ' \\foo{x}'", "\\foo is not known"),
        ('text = "x"\ndo = [{ type = "open_exmple" }]', "no action of the type 'open_exmple'"),
        ("text = '$\\thetta$'", "\\thetta is not known"),
        ('text = "x"\ndo = [{ type = "set_degree", column = "z", value = 2 }]', "no column 'z'"),
        ('text = "x"\nchecks = "rank"\ngoal = 2', "already met"),
        (
            'text = "x"\nown_numbers = true\ndo = [{type = "open_example", value = "line"}]',
            "12 rows",
        ),
        ('text = "x"\nanwser = "y"', "'anwser' is not a field"),
        ("", "text: Field required"),
    ],
)
def test_the_check_names_the_file_the_step_and_the_cause(cli, tmp_path, step, cause):
    (tmp_path / "week 1.toml").write_text(HEAD + step)
    code, output, _ = cli("lessons", "check", tmp_path)
    assert code == 1
    assert output.startswith("week 1.toml: Step 2")
    assert cause in output


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("format = 2\n" + HEAD, "newer Hatspace"),
        ("title = ", "not valid TOML"),
        (HEAD + f'text = "{"x" * 2001}"', "at most 2000"),
        (HEAD + 'text = ""\n' + '[[steps]]\ntitle = ""\ntext = ""\n' * 40, "at most 40"),
        ("#" * 200_001, "200,000 characters"),
    ],
    ids=["newer", "broken", "long text", "many steps", "long file"],
)
def test_a_file_past_the_limits_is_refused(source, cause):
    with pytest.raises(InputError, match=cause):
        parse_lesson(source)


@pytest.mark.parametrize(
    ("text", "shown", "element"),
    [
        (r"So $$ x^2 $$ and \(y\) and \[z\].", "Sox2andyandz.", "msup"),
        (r"$\text{rank is @rank@ of @m@}$", "rankis2of3", "mn"),
        (r"$\begin{aligned}a&=b\\c&=d\end{aligned}$", "a=bc=d", "mtable"),
        (r"$\left\{ x \right.$", "{x", "mo"),
        (r"$x^\text{T} y$ costs \$5", "xTycosts$5", "msup"),
    ],
)
def test_everyday_latex_is_set(text, shown, element):
    facts = Facts(example())
    paragraph = tag("p", *prose(text, facts))
    assert "".join("".join(paragraph.itertext()).split()) == shown
    assert paragraph.find(f".//{element}") is not None
    assert [*faults_in([text], facts)] == []


def test_a_lessons_text_stays_text():
    text = (
        r"<img src=x> costs $5 and $7. $\text{<script>1</script>}$ $\href{http://a.example}{b}$ "
        r"$\style{color:red}{c}$ $\includegraphics{d.png}$ $\def\a{\a\a}\a$ me@school@org"
    )
    shown = card(opened(HEAD + f"text = '''{text}'''", 1))
    assert "<img src=x> costs $5 and $7. <script>1</script>" in words(shown)
    assert "me@school@org" in words(shown)
    assert not {name for each in elements(shown) for name in each[1]} & {"href", "style", "src"}
    assert not {each[0] for each in elements(shown)} & {"img", "script", "a", "mglyph"}


@pytest.mark.parametrize(
    ("typed", "is_right"),
    [
        ("10/7, 6/7", True),
        ("(1.43, 0.857)", True),
        ("[1.4 .86]", True),
        ("20 / 14; 8.6e-1", True),
        ("1.428, 0.857", False),
        ("1, 0.9", False),
        ("6/7, 10/7", False),
        ("1.43", False),
        ("10/0, 1", False),
        ("1e99999, 1", False),
        ("", False),
    ],
)
def test_exact_fractions_and_fair_roundings_are_right(typed, is_right):
    assert judge(typed, np.array([10 / 7, 6 / 7])).is_right == is_right


@pytest.mark.parametrize(
    ("truth", "right", "wrong"),
    [
        (1234.5, ["1,234.5", "1200", "1230", "1234,5", "1.2e3"], ["1000", "1300", "1,2"]),
        (-0.5, ["–0.5", "- 1/2", "1/-2", "-1.5/3", "-50%", "-0,5"], ["1/2", "9" * 399, "1/0"]),
        (0.4321, ["43%", "43.2 %"], ["40%", "43"]),
        (123, ["123", "123.0"], ["120", "100"]),
        (10.2, ["10"], ["1e1"]),
        (1e-11, ["0"], ["1"]),
    ],
)
def test_numbers_count_as_people_type_them(truth, right, wrong):
    assert [text for text in right + wrong if judge(text, np.array(truth)).is_right] == right


def test_each_seed_has_small_integers_with_a_tidy_answer_that_the_working_gives():
    tables = set()
    for seed in range(40):
        study = opened(STORED, seed=seed)
        t, b = map(np.array, study.scene.data.columns.values())
        theta = np.polyfit(t, b, 1)[::-1]
        assert np.r_[t, b, theta] == pytest.approx(np.r_[t, b, theta].round())
        assert 0 < study.squares < 17
        assert np.abs(b).max() < 20
        first, second = theta.round().astype(int)
        assert rf"= \begin{{bmatrix}} {first} \\ {second} \end" in show_working(study).latex
        assert not after(
            study, "check_answer", value=f"{first}, {second + 1}"
        ).scene.lesson.revealed
        assert "✓" in words(card(after(study, "check_answer", value=f"{first}, {second}")))
        tables.add((*t, *b))
    assert len(tables) > 35


def test_an_exercise_hides_the_fit_and_says_where_to_look():
    study = after(opened(STORED), "check_answer", value="4, 1")
    assert "Look again at entry 2" in words(card(study))
    assert drawn(study, "lessons")["pictures"]["space"]["fitted"] is None


def test_a_drag_to_the_goal_is_noticed():
    study = opened(STORED, 1)
    assert "It is 0.429 now" in words(card(study))
    assert "level" not in words(card(study))
    level = after(study, "set_cell", sample=2, column="y", value="-0.8")
    assert "✓ Reached" in words(card(level))
    assert "The line is level" in words(card(level))


def test_one_link_gives_each_student_their_own_numbers_and_a_name_keeps_them():
    link, site = link_of(restarted(opened(STORED, seed=5), seed=None)), Tab().site

    def numbers(name=None, link=link):
        return str(started(site, link, None, name).scene.data.columns)

    assert numbers("anna") == numbers("anna") != numbers("ben")
    assert len({numbers() for _ in range(5)}) > 1
    own = started(site, link, None).scene
    assert numbers(link=link_of(own)) == str(own.data.columns)


def test_a_draft_is_written_reordered_saved_and_opened_again():
    def write(**fields):
        for field, value in fields.items():
            tab.do("edit_draft", change="step", field=field, value=value)

    tab = Tab().do("start_draft").type("3").do("edit_draft", change="add")
    write(title="First", text='Say "$\\theta$"\nis @thetaB@')
    tab.do("open_example", value="study").do("compare_models", value=["reading"]).do(
        "use_least_squares"
    )
    tab.do("edit_draft", change="add")
    write(title="Second", checks="F", goal="1/2")
    tab.do("edit_draft", change="move", by=-1).reload().do("edit_draft", change="remove").do("undo")
    source = lesson_text(tab.session.now["draft"]["lesson"])
    second, first = parse_lesson(source).steps
    assert (second.title, second.goal, second.scene.view.tested) == ("Second", 0.5, ("reading",))
    assert (first.text, first.scene.data.columns["y"]) == (
        'Say "$\\theta$"\nis @thetaB@',
        [3, 4, 2],
    )

    assert link_of(tab.do("try_draft").scene) is None
    assert link_of(
        tab.do("set_private", "lessons", value=False).do("advance", "lessons", value=1).scene
    )
    other = Tab()
    other.site.lessons = {"mine": source}
    other.do("open_lesson", name="mine").do("edit_lesson")
    assert lesson_text(other.session.now["draft"]["lesson"]) == source


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ('own_numbers = true\ndo = [{type = "open_example", value = "plots"}]', "Own numbers take"),
        ('claims = ["rnak == 2"]', "Did you mean 'rank'?"),
        ('ask = "?"\non_reveal = [{type = "shak"}]', "no action"),
    ],
)
def test_a_step_that_cannot_be_set_up_can_still_be_edited_and_passed(step, cause):
    tab = Tab()
    tab.site.lessons = {"mine": f'{HEAD}text = "x"\n{step}'}
    tab.do("open_lesson", name="mine").do("advance", "lessons", value=1)
    said = words(card(example().of(tab.scene)))
    assert "Step 2 cannot be shown" in said
    assert cause in said
    assert len(tab.do("edit_lesson").session.now["draft"]["lesson"]["steps"]) == 2
    assert tab.do("advance", "lessons", value=1).scene.lesson is None


def test_a_teachers_words_do_not_follow_the_notation():
    study = opened(HEAD + r"text = 'The P-value is $P(T>t)$, at $\Py$ and angle $\theta$.'", 1)
    study = after(study, "set_notation", value="statistics")
    said = words(notated(card(study), study))
    assert ("P-value" in said, "θ" in said, "^" in said) == (True, True, True)
    assert not set("Hβ") & set(said)


@pytest.mark.parametrize(("fact", "label"), [("condition", "number"), ("columnAngle", "columns")])
def test_the_fit_panel_does_not_give_an_exercise_away(fact, label):
    study = opened(f'{HEAD}text = "x"\nchecks = "{fact}"\nbeside = "fit"', 1)
    assert f"{label}?" in words(drawn(study, "lessons")["contents"]["readouts"]).replace(" ", "")


def test_a_goal_that_is_no_number_is_named_and_goes_with_its_check():
    tab = Tab().do("start_draft").do("edit_draft", change="add")
    for field, value in (("checks", "rss"), ("goal", "half")):
        tab.do("edit_draft", change="step", field=field, value=value)
    assert "not yet a number" in tab.session.now["draft"]["notice"]
    for field, value in (("goal", "1"), ("checks", "")):
        tab.do("edit_draft", change="step", field=field, value=value)
    assert "goal" not in tab.session.now["draft"]["lesson"]["steps"][0]


def written(text):
    tab = Tab().do("start_draft").do("edit_draft", change="add")
    return tab.do("edit_draft", change="step", field="text", value=text)


def draft_text(tab):
    return tab.session.now["draft"]["lesson"]["steps"][0]["text"]


def test_the_link_to_a_trial_leads_back_to_the_editor_and_names_the_draft_it_replaces():
    link = link_of(
        written("Shared").do("try_draft").do("set_private", "lessons", value=False).scene
    )
    other = written("Unsaved").do("open", link=link).do("edit_lesson")
    assert draft_text(other) == "Shared"
    assert "took the place of your draft" in other.session.now["draft"]["notice"]
    assert draft_text(other.do("undo_draft")) == "Unsaved"


@pytest.mark.parametrize("is_from_a_file", [False, True])
def test_the_lesson_on_the_page_follows_its_draft(is_from_a_file):
    tab = written("Old").do("try_draft")
    if is_from_a_file:
        source = tab.scene.lesson.source
        tab = Tab()
        tab.site.lessons = {"mine": source}
        tab.do("open_lesson", name="mine")
    tab.do("edit_lesson")
    for text in ("N", "New"):
        tab.do("edit_draft", "lessons", change="step", field="text", value=text)
    assert parse_lesson(tab.scene.lesson.source).steps[0].text == "New"
    assert draft_text(tab.do("edit_lesson")) == "New"


def test_the_editors_undo_touches_only_the_draft():
    tab = written("One").type("8").do("undo_draft")
    assert tab.scene.data.columns["y"][0] == 8
    assert "top bar" in tab.session.now["draft"]["notice"]
    for text in ("One m", "One more"):
        tab.do("edit_draft", change="step", field="text", value=text)
    assert draft_text(tab.do("undo_draft")) == "One"
    assert tab.scene.data.columns["y"][0] == 8


def test_a_step_refuses_a_table_that_it_cannot_hold():
    with pytest.raises(InputError, match="this many rows"):
        Tab().upload(simulated(3000)).do("edit_draft", change="add")


def test_the_notation_outlasts_undo_and_lessons():
    tab = Tab().type("1").do("set_notation", value="statistics")
    for kind, arguments in (
        ("undo", {}),
        ("go_to_step", {"name": "leverage"}),
        ("leave_lesson", {}),
    ):
        assert tab.do(kind, **arguments).scene.view.notation == "statistics"
