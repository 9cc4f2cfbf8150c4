"""What is made of a report: its text, Gradescope's summary, and the choice between several."""

import pytest

from diceshell.checker.classroom.decisions import Decisions
from diceshell.checker.classroom.marks import marks_of
from diceshell.checker.classroom.rulings import ClassWork
from diceshell.checker.judging import programs
from diceshell.checker.judging.assignment import Assignment
from diceshell.checker.judging.exercise import Given
from diceshell.checker.reporting.checklist import Checklist
from diceshell.checker.reporting.gradescope import gradescope_json
from diceshell.checker.reporting.report import ChecklistRow, Report
from diceshell.checker.reporting.report_text import reports_json
from diceshell.checker.reporting.requirement import (
    PASSED,
    BuildError,
    Finding,
    Requirement,
    fault,
    inconclusive,
    skipped_part,
)
from diceshell.checker.running.checks import the_program_builds


def entry(line, requirement):
    message = f"{requirement} is wrong"
    finding = Finding("fault", line, message, is_proved=line == 1, printed=f"printed on {line}")
    return finding._replace(requirement=requirement, lines=(line,), examples=(finding,))


def feedback(report):
    (mark,) = marks_of([report], ClassWork("in", {report.path: ""}, "", report.worth), Decisions())
    return mark.feedback()


REPORT = Report(
    "amy",
    "gutsy",
    faults=(entry(1, "sums"), entry(9, "builds")),
    checklist=(
        ChecklistRow("ones", "Ones", "met", "", 2),
        ChecklistRow("sums", "Sums", "not met", "", 1),
        ChecklistRow("risk", "Risk", "not checked", "no turn was banked", 1),
    ),
    skipped_parts=("the last table",),
    excerpt=((1, "printed on 1"), (9, "printed on 9")),
)


def test_feedback_has_the_mark_the_faults_the_reasons_and_the_screen():
    assert feedback(REPORT).splitlines() == [
        "Points: 2 of 4",
        "This mark is provisional, until your teacher has looked at it.",
        "",
        "amy:1: sums is wrong",
        "    line 1: printed on 1",
        "amy:9: builds is wrong",
        "    line 9: printed on 9",
        "amy: gutsy, 2 faults, 0 notes",
        "  met          Ones",
        "  not met      Sums",
        "  not checked  Risk (no turn was banked)",
        "  not checked  The last table",
        "",
        "The screen:",
        "     1  printed on 1",
        "   ...",
        "     9  printed on 9",
    ]


def test_json_says_why_a_person_should_look():
    (document,) = reports_json([REPORT._replace(remarks=("two programs",))])["files"]
    assert document["review"].startswith("two programs; ")


def test_a_student_who_was_not_understood_sees_the_screen_and_no_mark():
    assert feedback(Report("amy", error="it asks", excerpt=((1, "Seed?"),))).splitlines() == [
        "This is not a fault. A person will have to look at it.",
        "",
        "amy: it asks",
        "",
        "The screen:",
        "     1  Seed?",
    ]


def test_gradescope_shows_a_fault_that_has_no_test_and_asks_for_a_look():
    assert gradescope_json(REPORT, None)["output"].splitlines() == [
        "builds is wrong",
        "    line 9: printed on 9",
        "This mark is provisional, until a person has looked at it: lost builds: builds is wrong; "
        "risk not checked: no turn was banked; not checked: the last table",
    ]
    assert gradescope_json(Report("amy", checklist=REPORT.checklist[:1]), None)["output"] == ""


@pytest.mark.parametrize(("worth", "status"), [(0, 2), (1, 1)])
def test_a_failed_build_is_left_to_a_person_if_it_is_worth_nothing(worth, status):
    assignment = Assignment("gutsy", Given(points={"builds": worth}))
    assert programs._unbuilt("amy", assignment, BuildError("error: oops")).status == status


@pytest.mark.parametrize(("met", "is_mostly_right"), [(2, False), (3, True)])
def test_mostly_right_is_at_least_half(met, is_mostly_right):
    ones, sums, _ = REPORT.checklist
    report = Report("amy", checklist=(ones,) * met + (sums,) * (6 - met))
    assert programs._is_mostly_right(report) == is_mostly_right


def test_a_second_run_stands_alone_if_either_was_not_understood():
    puzzled = Report("amy", error="it asks")
    assert programs._as_far_as_repeated(puzzled, REPORT) == REPORT
    assert programs._as_far_as_repeated(REPORT, puzzled) == puzzled


def test_a_note_that_repeats_is_kept():
    noted = REPORT._replace(faults=(), notes=(entry(1, "sums"),))
    assert programs._as_far_as_repeated(noted, noted) == noted


def report_on(*findings):
    checklist = Checklist([rule := Requirement("rule", "A rule", lambda _: findings)], {})
    checklist.check([rule], [None])
    return checklist.report("amy", "gutsy", [], "the usual reason")


@pytest.mark.parametrize(("times", "more"), [(1, ""), (2, " (and 1 more like it)")])
def test_a_mistake_is_told_once_with_its_count(times, more):
    (only,) = report_on(*[fault(1, "wrong")] * times).faults
    assert only.message == f"wrong{more}"


@pytest.mark.parametrize(
    ("findings", "state", "reason"),
    [
        ([], "not checked", "the usual reason"),
        ([skipped_part("the end")], "not checked", "could not check the end"),
        ([PASSED, skipped_part("the end")], "met", ""),
        ([PASSED, inconclusive("too few")], "not checked", "too few"),
    ],
)
def test_a_requirement_is_met_only_if_it_was_really_tried(findings, state, reason):
    (row,) = report_on(*findings).checklist
    assert (row.state, row.reason) == (state, reason)


def test_a_failed_build_is_quoted_around_its_first_error():
    lines = [*"abcdef", "a.c:3: error: oops", *"ghijkl"]
    (finding,) = the_program_builds.check("\n".join(lines))
    assert (finding.line, finding.details) == (7, tuple(lines[2:11]))
