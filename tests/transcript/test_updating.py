"""An update makes expected lines match, and never checks less than they did."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from diceshell.transcript.matching import matches, trimmed
from diceshell.transcript.updating import WouldCheckLess, updated

OUTPUT = [
    "Game 1",
    "Final Table",
    "Player Risk Won",
    "AMY   20   5",
    "BEN   25   5",
    "P(1): 0.1650",
    "Bye",
]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("...|AMY 20 6|...", "...|AMY   20   5|..."),
        ("...|BEN 25 4|...", "...|BEN   25   5|..."),
        ("...|AMY 20 6|...|P(1): 0.2|...", "...|AMY   20   5|...|P(1): 0.1650|..."),
        ("...|Final [..]|AMY 20 6|...", "...|Final [..]|Player Risk Won|AMY   20   5|..."),
        ("Game 1|Player Risk Won|...", "Game 1|Final Table|Player Risk Won|..."),
        ("...|BEN 25 4|Bye", "...|BEN   25   5|P(1): 0.1650|Bye"),
        ("Hello|...|Farewell", "Game 1|...|Bye"),
    ],
)
def test_a_stale_line_is_refreshed_from_the_closest_real_one(before, after):
    assert updated(before.split("|"), OUTPUT) == after.split("|")


def test_a_stale_line_leaves_room_for_the_lines_that_still_match():
    output = ["Total 5", "Middle", "Total 66"]
    expected = ["...", "Total 67", "...", "Middle", "..."]
    assert updated(expected, output) == ["...", "Total 5", "...", "Middle", "..."]


@pytest.mark.parametrize("output", [OUTPUT, []])
def test_a_line_that_is_like_no_other_is_not_dropped(output):
    with pytest.raises(WouldCheckLess, match="Quite another thing"):
        updated(["...", "Quite another thing", "..."], output)


def checked(lines):
    return sum(line != "..." for line in trimmed(lines))


LINES = ["AMY 20 5", "AMY 20 6", "BEN 25 4", "Table", "dice> x", "", "..."]


@settings(max_examples=1000)
@given(
    st.lists(st.sampled_from([*LINES, "...", "AMY [..]", "[..]"]), max_size=8),
    st.lists(st.sampled_from(LINES), max_size=12),
)
def test_an_update_matches_and_checks_as_many_lines_or_the_whole_output(expected, actual):
    try:
        rewritten = updated(expected, actual)
    except WouldCheckLess:
        assert "..." in expected
        return
    assert matches(rewritten, actual)
    assert checked(rewritten) >= min(checked(expected), len(trimmed(actual)))


def test_an_error_does_not_take_the_place_of_many_checks():
    with pytest.raises(WouldCheckLess):
        updated(["...", "Final Table", "P(1): 0.1"], ["error: unknown command 'rnu'"])


def test_a_blank_line_does_not_draw_a_piece_away_from_a_line_that_still_matches():
    expected = ["...", "", "Some prose.", "Final Statistics for 3 Games", "..."]
    output = ["a", "", "Winner", "Game 2 Statistics", "b", "", "Final Statistics for 3 Games", "c"]
    assert "Final Statistics for 3 Games" in updated(expected, output)


def test_stale_lines_are_found_in_their_own_places_in_a_long_output():
    output = [f"Amy's turn {number}: total {number * 7 % 100}" for number in range(3000)]
    expected = ["...", *(part for line in output[5::300] for part in (line, "..."))]
    stale = [line.replace("turn", "go") for line in expected]
    assert updated(stale, output) == expected


def test_a_line_is_not_deleted_while_other_output_goes_unchecked():
    with pytest.raises(WouldCheckLess):
        updated(["AMY 20 6", "Final Table", "...", "Game 1", "..."], ["AMY 20 6", "Game 1", "Bye"])


@pytest.mark.parametrize("lines_after", range(4))
def test_a_stale_line_stays_before_one_that_matches_however_much_follows(lines_after):
    output = ["Total 5", "Middle", "Total 66", *["Bye"] * lines_after]
    expected = ["...", "Total 67", "...", "Middle", "..."]
    assert updated(expected, output) == ["...", "Total 5", "...", "Middle", "..."]


def test_a_piece_is_found_in_a_long_output_by_a_line_that_is_not_its_first():
    filler = [f"throw {number}" for number in range(3000)]
    output = [*filler, "Results", "Heading", "Winner was Amy with 105 points", *filler]
    expected = ["...", "xxx", "yyy", "Winner was Amy with 103 points", "..."]
    assert updated(expected, output) == ["...", *output[3000:3003], "..."]
