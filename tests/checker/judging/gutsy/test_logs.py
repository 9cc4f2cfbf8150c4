import json
import random
import re
from unittest.mock import patch

import pytest
from helpers import DATA, Shell, line_of, report, run_cli
from hypothesis import given, settings
from hypothesis import strategies as st
from programs import states

from diceshell.checker.judging.exercise import Given
from diceshell.checker.judging.gutsy import layout
from diceshell.checker.judging.gutsy.scorekeeper import Scorekeeper
from diceshell.checker.judging.logs import check_log

NAMES = ["zoe", "Amy", "Émile", "Mary Ann", "O'Brien", "山田", "Player 1", "Game", "R2-D2", "=A(1)"]
TABLES = st.dictionaries(st.sampled_from(NAMES), st.integers(1, 35), min_size=1, max_size=4)
STYLES = st.sampled_from(["standard", "classic"])


def own_output(players, style="standard", seed=0, runs="run 3", goal=101):
    seats = "; ".join(f'addplayer "{name}" {risk}' for name, risk in players.items())
    return Shell(seed)(f"set style {style}; new gutsy --goal {goal}; {seats}; {runs}")


GOOD = own_output({"zoe": 20, "Amy": 25})


def fault_lines(text):
    return sorted(line for fault in report(text).faults for line in fault.lines)


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("gutsy-loose-spacing", []),
        ("gutsy-tabbed", []),
        ("gutsy-wrong-throws", [4]),
        ("yahtzee-piped", []),
        ("yahtzee-kept-die-changed", [12]),
        ("yahtzee-cheers-wrong-hand", [16]),
        ("yahtzee-hand-without-newline", []),
        ("yahtzee-changed-after-empty-answer", [23]),
        ("gutsy-heading-with-verb", [3]),
        ("gutsy-unsorted-summary", [39]),
        ("gutsy-no-dice", [2, 4]),
    ],
)
def test_sample_logs(name, lines):
    result = check_log(DATA / "logs" / f"{name}.log", None, Given({}))
    assert (result.game, [fault.line for fault in result.faults]) == (name.split("-")[0], lines)


@pytest.mark.slow
@settings(max_examples=150)
@given(
    TABLES,
    STYLES,
    st.integers(0, 999),
    st.sampled_from([101, 101, 30, 5]),
    st.sampled_from(
        [
            "run",
            "run 7",
            "run 2 --show rounds",
            "run 2; run 2; stats",
            "run; seed 1; run 2",
            "run 9 --show none; run 2",
            "run; run 5 --show final; run",
            "run; addplayer Late 9; run",
        ]
    ),
)
def test_the_shells_own_output_passes(players, style, seed, goal, runs):
    result = report(own_output(players, style, seed, runs, goal))
    assert result.faults == ()
    if style == "standard" and goal == 101:
        assert result.notes == ()


def checked_numbers(text):
    """Every number but the faces before a 1, which no sum depends on, and the labels of P."""
    for line in re.finditer(".+", text):
        skipped = re.match(r".*turn: (?:.*(?=1 =0)|)|P\(\d|.*(?=A\(\w+\) = )|.*Winner.*|", line[0])
        for number in re.finditer(r"\d+(?:\.\d+)?", line[0][skipped.end() :]):
            yield tuple(line.start() + skipped.end() + at for at in number.span())


@pytest.mark.slow
@settings(max_examples=300)
@given(st.lists(st.integers(2, 35), min_size=1, max_size=3), STYLES, st.integers(0, 99), st.data())
def test_changing_any_one_number_is_caught_once_at_that_line(risks, style, seed, data):
    runs = data.draw(st.sampled_from(["run 1", "run 3", "run 2 --show rounds"]))
    text = own_output(dict(zip(["zoe", "Amy", "Ben"], risks, strict=False)), style, seed, runs)
    start, end = data.draw(st.sampled_from(list(checked_numbers(text))))
    old = text[start:end]
    step = data.draw(st.sampled_from([1, 2, 10, 100]))
    new = (
        f"{float(old) + step / 10_000 * (1 + (step == 1)):.4f}"
        if "." in old
        else str(int(old) + step)
    )
    assert fault_lines(text[:start] + new + text[end:]) == [text[:start].count("\n") + 1]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "3 2 1 =0. Accumulated total=0. Throws=3",
            "3 1 2 =0. Accumulated total=0. Throws=3",
            "after a 1",
        ),
        ("3 2 1 =0.", "3 7 1 =0.", "face 7"),
        ("3 2 1 =0.", "3 2 1 =5.", "a 1 makes it 0"),
        ("ZOE's turn: 3 2 1 =0.", "ZOE's turn: oops =0.", "cannot be read"),
        ("Winner: ZOE", "Winner: AMY", "reached 101 first"),
        ("Winner: ZOE", "Winner: NOBODY", "reached 101 first"),
    ],
)
def test_faults_of_one_line(old, new, message):
    ((_, line, text, *_),) = report(GOOD.replace(old, new, 1)).faults
    assert line == line_of(GOOD, old)
    assert message in text


def turns_of_amy(*turns):
    """Judge the start of a log, in which Amy stops at 10."""
    text = "".join(
        f"AMY's turn: {faces} ={points}. Accumulated total={total}. Throws={throws}\n"
        for faces, points, total, throws in turns
    )
    found = report(f"Game 1\n{text}", amy=10).faults
    return [fault for fault in found if fault.requirement != "winner"]


@pytest.mark.parametrize(
    ("turn", "message", "right"),
    [
        (("6 5", 12, 24, 2), "printed the sum 12; the dice add up to 11", ("6 5", 11, 23, 2)),
        (("6 5", 11, 22, 2), "printed the total 22; 12 + 11 is 23", ("6 5", 11, 23, 2)),
        (("6 5", 11, 22, 3), "printed the total 22; 12 + 11 is 23", ("6 5", 11, 23, 2)),
        (("6 5", 11, 23, 3), "printed 3 throws; the turn has 2", ("6 5", 11, 23, 2)),
        (
            ("6 5 2", 13, 25, 3),
            "throws on at 11; risk factor 10 stops at throw 2",
            ("6 5", 11, 23, 2),
        ),
        (
            ("6 5 2", 13, 99, 9),
            "throws on at 11; risk factor 10 stops at throw 2",
            ("6 5", 11, 23, 2),
        ),
        (("6 3", 9, 21, 2), "stops at 9; risk factor 10 throws on, even if less would win", None),
        (
            ("2 3 1 4", 9, 21, 4),
            "throws on after a 1; the turn ends with throw 3",
            ("2 3 1", 0, 12, 3),
        ),
    ],
)
def test_a_wrong_turn_gets_one_fault_and_the_right_line(turn, message, right):
    (fault,) = turns_of_amy(("6 6", 12, 12, 2), turn)
    assert fault.message == message
    line = "AMY's turn: {} ={}. Accumulated total={}. Throws={}"
    assert fault.examples[0].right == (line.format(*right) if right else "")


@pytest.mark.parametrize(("total", "sum_shown"), [(22, "12 + 11 is 23"), (62, "50 + 11 is 61")])
def test_after_a_wrong_total_the_next_is_explained_by_the_nearer_reading(total, sum_shown):
    (fault,) = turns_of_amy(("6 6", 12, 50, 2), ("6 5", 11, total, 2))
    assert fault.examples[1].message.endswith(sum_shown)


def test_a_wrong_total_is_found_without_the_risk_factor_too():
    faults = report("Game 1\nAMY's turn: 6 5 =11. Accumulated total=12. Throws=2\n").faults
    assert "totals" in [fault.requirement for fault in faults]


def test_a_misprinted_turn_hides_no_later_fault():
    found = turns_of_amy(("6 6", 13, 13, 2), ("6 3", 9, 22, 2))
    assert [fault.requirement for fault in found] == ["sums", "risk"]


@pytest.mark.parametrize(("faces", "state"), [("6 1", "met"), ("6 2", "not checked")])
def test_only_a_1_shows_that_a_1_ends_the_turn(faces, state):
    points = 0 if "1" in faces else 8
    text = f"AMY's turn: {faces} ={points}. Accumulated total={points}. Throws=2\n"
    assert states(report(text))["ones"] == state


@pytest.mark.parametrize("part", [r" =\d+\.", r" Accumulated total=\d+\.", r" Throws=\d+"])
def test_a_turn_that_lacks_one_figure_gets_a_note(part):
    notes = report(re.sub(part, "", GOOD)).notes
    assert any("lacks its sum, total or throws" in note.message for note in notes)


@pytest.mark.parametrize(
    ("text", "state"), [("A(20) = 0", "met"), ("A(20) = 1", "not met"), ("P(1): 0", "not met")]
)
def test_only_an_average_of_0_needs_no_decimals(text, state):
    label = re.escape(text[:-1])
    assert states(report(re.sub(rf"{label}[\d.]+", text, GOOD, count=1)))["decimals"] == state


def test_a_wrong_count_of_wins_that_is_carried_on_is_blamed_once():
    carried = re.sub(r"(?m)^(ZOE +20 +)(\d)$", lambda row: f"{row[1]}{int(row[2]) + 1}", GOOD)
    (fault,) = report(carried).faults
    assert (fault.requirement, fault.times) == ("wins", 1)


@pytest.mark.parametrize(
    ("row", "requirement"), [("24 25", "sums"), ("24 24", "sums"), ("25 24", "totals")]
)
def test_a_wrong_row_after_a_round_is_one_fault(row, requirement):
    text = own_output({"zoe": 20, "Amy": 25}, runs="run --show rounds")
    (fault,) = report(re.sub(r"(AMY +25 +)25 +25", rf"\g<1>{row}", text, count=1)).faults
    assert (fault.requirement, fault.message) == (requirement, "printed 24 for AMY; it is 25")


def test_throwing_past_the_risk_factor_and_stopping_short():
    def times(words, risk):
        return [fault.times for fault in report(GOOD, zoe=risk).faults if words in fault.message]

    turns = re.findall(r"ZOE's turn: ([\d ]+) =", GOOD)
    overshoots = sum(sum(map(int, faces.split()[:-1])) >= 10 for faces in turns)
    # The printed risk factor, 20, is one more failure of the same requirement.
    assert times("throws on at", 10) == [overshoots + 1]
    assert times("stops at", 30) == [len(re.findall(r"ZOE's.* =[1-9]\d\. A", GOOD)) + 1]
    (entry,) = report(GOOD, zoe=30).faults
    assert entry.examples[1].message.startswith("printed the risk factor 20")


@pytest.mark.parametrize("turn", range(8))
def test_a_missing_or_repeated_turn_is_one_fault(turn):
    lines = GOOD.split("\n")
    at = 3 + turn
    assert fault_lines("\n".join(lines[:at] + lines[at + 1 :])) == [at + 1]
    assert fault_lines("\n".join(lines[: at + 1] + lines[at:])) == [at + 2]


def test_a_misprinted_name_is_one_fault_and_seats_nobody():
    for turn in re.finditer(r"(?:ZOE|AMY)'s turn", GOOD):
        text = f"{GOOD[: turn.start()]}ZOF's turn{GOOD[turn.end() :]}"
        assert fault_lines(text) == [line_of(text, "ZOF")]


def test_a_winner_who_is_no_player_is_a_fault_without_the_stars_too():
    text = GOOD.replace("***** Winner: AMY *****", "Winner: BOB", 1)
    assert fault_lines(text) == [line_of(text, "BOB")]


def test_a_late_winner_is_one_fault():
    total = re.findall(r"ZOE's.*total=(\d+)", GOOD[: GOOD.index("***** Winner")])[-1]
    late = f"ZOE's turn: 1 =0. Accumulated total={total}. Throws=1\n***** Winner"
    text = GOOD.replace("***** Winner", late, 1)
    (fault,) = report(text).faults
    assert (fault.line, fault.message) == (
        line_of(text, late),
        "play goes on; AMY had already won, with 107",
    )


def test_a_misprinted_face_in_a_lost_turn_shows_once_in_the_shares():
    assert fault_lines(GOOD.replace("3 2 1 =0.", "3 4 1 =0.", 1)) == [line_of(GOOD, "P(2)")]


def test_a_winner_named_after_the_statistics_is_still_judged():
    moved = re.sub(r"(\*+ Winner.*\n)((?:.+\n)+)", r"\2\1", GOOD)
    assert fault_lines(moved + "Winner: ZOE\n") == []
    assert fault_lines(moved.replace("Winner: AMY", "Winner: ZOE", 1)) == [line_of(moved, "Winner")]


def test_a_log_cut_short_is_not_passed():
    assert "nobody has reached 101" in report("\n".join(GOOD.split("\n")[:8])).faults[0].message


def test_final_results_must_be_alphabetical():
    text = re.sub(r"(AMY  .*\n)(ZOE  .*\n)(\nFinal Stat)", r"\2\1\3", GOOD)
    ((_, line, message, *_),) = report(text).faults
    assert line == line_of(text, "\nFinal Stat") - 1
    assert "A to Z" in message


def test_another_way_of_rounding_is_a_note_only_if_kept_throughout():
    def rounded(match):
        return f") = {int(float(match[1]) + 0.5)}"

    assert fault_lines(re.sub(r"\) = ([\d.]+)", rounded, GOOD)) == []
    assert len(fault_lines(re.sub(r": 0\.\d+", ": 0", GOOD))) == 24


TURN = r"(\w+)'s turn: ([\d ]+) =(\d+)\. Accumulated total=(\d+)\. Throws=(\d+)"


@pytest.mark.parametrize(
    ("pattern", "layout"),
    [
        (TURN, r"\1's Turn : \2= \3, Acumulated Totl: \4, Trows: \5"),
        (TURN, r"\t\1â€™s turn:\t\2\t=\3\tthrows=\5\ttotal=\4"),
        (TURN, r"\1 rolls: [\2] sum \3 | total \4 (\5 throws)"),
        (TURN, r"Turn of \1: \2 -> turn total \3, game total \4, rolls \5"),
        (TURN, r"\1's turn:\n  \2 = \3\n  Accumulated total = \4\n  Throws = \5"),
        (TURN, "It's \\1's turn!\n\x1b[32m\\g<0>\x1b[0m\nPress Enter to go on"),
        (
            TURN,
            lambda m: (
                f"{m[1]}'s turn: {m[2].replace(' ', ', ')} = {m[3]}. Total={m[4]} Throws={m[5]}"
            ),
        ),
        (
            TURN,
            lambda m: f"{m[1]}'s turn: {m[2].replace(' ', '')} ={m[3]}. Total={m[4]} Throws={m[5]}",
        ),
        (r"\*+ Winner: (\w+) \*+", r"\1 wins!"),
        (r"\*+ Winner: (\w+) \*+", r"The winner is \1."),
        (r"(?m)^Game (\d+)$", r"--- GAME #\1 ---"),
        (r"Statistics", "Statisitcs"),
        (r"(\w+) - A\((\d+)\) = ", r"A(\2) for \1: "),
        (r"P\((\d)\): 0\.(\d+)\n", r"P(\1) = 0,\2\n"),
        (r"(P\([1-5]\): \S+)\n", r"\1  "),
        (r"(?m)^(\w+) +(\d+) +(\d+)$", r"| \1 | \2 | \3 |"),
        (r"^", "On each player's turn: a 1 ends it.\nHow many players? How many games? "),
        (r"\n", "\n\nGood luck!\n"),
        (r"(Throws=3)\n", r"\1\nUpdating stats\n"),
        (r"^", "In a player's turn: 1 ends it.\nFor example, Bob's turn: 3 4 =7. Total=7\n"),
        (r"P\((\d)\)", r"Probability of rolling a \1"),
    ],
)
def test_other_layouts_are_understood_in_full(pattern, layout):
    result = report(re.sub(pattern, layout, GOOD))
    assert (result.faults, result.skipped_parts) == ((), ())
    assert [row.wording for row in result.checklist if row.state != "met"] in (
        [],
        ["Spacing, punctuation and labels are as usual"],
    )
    wrong = re.sub(pattern, layout, GOOD.replace("total=0. Throws=3", "total=0. Throws=4", 1))
    assert len(report(wrong).faults) == 1


@pytest.mark.parametrize(
    "missing",
    [
        r"(?m)^Game \d+$",
        r".*Winner.*",
        r"(?m)^Game \d+$|.*Winner.*",
        r".*Statistics.*",
        r"P\(.*",
        r"Final Table",
        r"Player .*",
        r"(?s)Final Table\n[^F]*Final Stat.*",
        r" Throws=\d+",
        r"\w+ - (?=A\()",
    ],
)
def test_missing_parts_are_no_fault(missing):
    assert fault_lines(re.sub(missing, "", GOOD)) == []


def test_unknown_risk_factors_are_listed_and_can_be_given():
    turns = "\n".join(re.findall(".*(?:turn|Winner).*", GOOD))
    assert report(turns).skipped_parts == tuple(
        f"where {n} stops; give --player NAME=RISK" for n in ("ZOE", "AMY")
    )
    known = report(turns, zoe=20, amy=25)
    assert (known.faults, known.skipped_parts) == ((), ())
    assert report(turns, zoe=25).faults


@pytest.mark.parametrize(
    "text", ["", "Hello\n", own_output({"Amy": 20}, runs="run 3 --show games")]
)
def test_a_log_without_turns_is_not_understood(text):
    assert report(text) is None


def test_one_mistake_is_one_entry_with_a_count_and_three_examples():
    good = own_output({"Amy": 20}, runs="run 100")
    (fault,) = report(good.replace("Throws=", "Throws=9")).faults
    assert fault.times == good.count("Throws=") > len(fault.lines) == 1000
    assert [example.right for example in fault.examples] == re.findall(".*Throws=.*", good)[:3]
    assert all("Throws=9" in example.printed for example in fault.examples)


@pytest.mark.parametrize("name", ["other-pig", "other-scorecard"])
@pytest.mark.parametrize("game", [None, "gutsy", "yahtzee"])
def test_another_game_is_not_understood(name, game):
    result = check_log(DATA / "logs" / f"{name}.log", game, Given({}))
    assert (result.status, result.faults) == (2, ())


@pytest.mark.parametrize(
    "layout", [r"\1's turn: \3. Total=\4. Throws=\5", r"\1's turn: =\3, total=\4, throws=\5"]
)
def test_hidden_throws_are_one_fault_and_no_sum_is_taken_for_dice(layout):
    assert [fault.requirement for fault in report(re.sub(TURN, layout, GOOD)).faults] == ["faces"]


def test_a_log_from_script_is_read_as_it_was_shown():
    text = "Script started on Monday\n" + GOOD.replace("Game 1\n", "Game 7\b \b1\r\n")
    assert report(text).strict().faults == ()


@pytest.mark.slow
def test_a_class_at_once(folder):
    (folder / "=good.log").write_text(GOOD)
    (folder / "empty.log").touch()
    wrong = (DATA / "logs" / "gutsy-wrong-throws.log").read_bytes()
    done = run_cli("check", "=good.log", "-", "--csv", "grades.csv", stdin=wrong)
    assert done.returncode == 1
    assert "\n-:4: printed 6 throws; the turn has 5\n" in done.stdout
    assert (folder / "grades.csv").read_text().splitlines()[1:] == [
        "'=good.log,gutsy,pass,0,0",
        "'-,gutsy,fail,1,0",
    ]
    done = run_cli("check", "--json", "=good.log", "empty.log", "missing.log")
    assert done.returncode == 2
    assert [(f["game"], f["faults"]) for f in json.loads(done.stdout)["files"]] == [
        ("gutsy", []),
        (None, []),
        (None, []),
    ]


@pytest.mark.slow
def test_strict_counts_notes_as_faults():
    loose = DATA / "logs" / "gutsy-loose-spacing.log"
    assert [run_cli("check", *flags, loose).returncode for flags in ([], ["--strict"])] == [0, 1]


def test_what_is_plainly_no_log_is_refused_with_the_cause(folder):
    (folder / "noise").write_bytes(random.Random(0).randbytes(10**6))
    turns = (f"P{n}'s turn: 1 =0. Accumulated total=0. Throws=1\n" for n in range(12_000))
    (folder / "crowd").write_text("".join(turns))
    assert "is not text" in check_log(folder / "noise", None, Given({})).error
    assert "different names" in check_log(folder / "crowd", None, Given({})).error


def test_a_total_of_exactly_the_goal_wins():
    turns = [
        "AMY's turn: " + "6 " * 16 + "5 =101. Accumulated total=101. Throws=17",
        "BEN's turn: 1 =0. Accumulated total=0. Throws=1",
    ]
    opening = "Game 1\nAMY's turn: 1 =0. Accumulated total=0. Throws=1\n" + turns[1]
    winner = "***** Winner: AMY *****"
    assert report("\n".join([opening, turns[0], winner])).faults == ()
    (fault,) = report("\n".join([opening, *turns, winner])).faults
    assert (fault.line, fault.message) == (5, "play goes on; AMY had already won, with 101")


def test_a_turn_may_be_a_sentence():
    usual = r"'s turn: (.*) =(\d+)\. Accumulated total=(\d+)\. Throws=(\d+)"
    sentence = r" rolled \1 and scored \2. Total: \3. Throws: \4"
    result = report(re.sub(usual, sentence, own_output({"Amy": 20, "Ben": 25})))
    assert {row.id for row in result.checklist if row.state != "met"} == {"wording"}


LONG_LOGS = {
    show: own_output({"zoe": 20, "Amy": 25}, runs=f"run 16 --show {show}; run 3 --show {show}")
    for show in ("turns", "rounds")
}
long_logs = pytest.mark.parametrize("log", LONG_LOGS.values(), ids=LONG_LOGS)


def report_with_skipping_after(games, text):
    with patch.object(layout, "_GAMES_IN_FULL", games), patch.object(layout, "_GAMES_NOT_TRIED", 1):
        return report(text)


@long_logs
def test_flawless_games_are_skipped(log):
    add_turn = Scorekeeper.add_turn
    with patch.object(Scorekeeper, "add_turn", autospec=True, side_effect=add_turn) as added:
        assert report_with_skipping_after(3, log).faults == ()
    assert 0 < added.call_count < log.count("'s turn") / 2


def test_a_wrong_score_after_a_round_is_not_skipped():
    start, game, rest = LONG_LOGS["rounds"].partition("Game 6\n")
    wrong = start + game + re.sub(r"(?m)^(AMY +25 +\d+ +)\d+$", r"\g<1>99", rest, count=1)
    (fault,) = report_with_skipping_after(3, wrong).faults
    assert fault.message.startswith("printed 99 for AMY")


@pytest.mark.slow
@long_logs
@settings(max_examples=120)
@given(st.sampled_from(["drop", "twice", *"01256 x"]), st.data())
def test_skipping_flawless_games_never_changes_a_report(log, change, data):
    lines = log.splitlines()
    place = data.draw(st.integers(0, len(lines) - 1))
    line = lines[place]
    at = data.draw(st.integers(0, len(line)))
    changed = {"drop": [], "twice": [line, line]}.get(change, [line[:at] + change + line[at + 1 :]])
    text = "\n".join([*lines[:place], *changed, *lines[place + 1 :]])
    assert report_with_skipping_after(3, text) == report_with_skipping_after(999, text)
