"""The reasons that a teacher is given for a mark that waits."""

import pytest

from diceshell.checker.reporting.report import ChecklistRow, Report
from diceshell.checker.reporting.requirement import Finding
from diceshell.checker.reporting.review import review_reasons


def loss(requirement, message, **fields):
    return Finding("fault", 1, message, is_proved=False, requirement=requirement, **fields)


def reasons_for(*losses):
    return review_reasons(Report("amy", "gutsy", faults=losses))


@pytest.mark.parametrize(("count", "rest"), [(3, []), (4, ["and 1 more"]), (7, ["and 4 more"])])
def test_three_causes_are_listed(count, rest):
    losses = [loss(id, f"{id} is wrong") for id in "abcdefg"[:count]]
    listed = ["lost a: a is wrong", "lost b: b is wrong", "lost c: c is wrong"]
    assert reasons_for(*losses) == listed + rest


def test_losses_with_one_message_share_a_reason():
    assert reasons_for(loss("a", "it crashed"), loss("b", "it crashed")) == [
        "lost a, b: it crashed"
    ]


@pytest.mark.parametrize(("first", "second"), [("1 for 2", "3 for 4"), ("3 for 4", "1 for 2")])
def test_a_message_that_is_only_an_example_says_where_it_is_from(first, second):
    alike = {"topic": "figures", "details": ("the two runs",)}
    losses = loss("a", first, **alike), loss("b", second, **alike)
    assert reasons_for(*losses) == [f"lost a, b: in a, {first}"]


@pytest.mark.parametrize(
    ("ids", "named"), [("a", "a"), ("abcdef", "a, b, c, d, e, f"), ("abcdefg", "7 requirements")]
)
def test_up_to_six_unchecked_requirements_are_named(ids, named):
    rows = tuple(ChecklistRow(id, "", "not checked", "no game ended", 1) for id in ids)
    report = Report("amy", "gutsy", checklist=rows)
    assert review_reasons(report) == [f"{named} not checked: no game ended"]
