"""Which games are remembered, and that nothing harms the earlier ones."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from threading import Event
from types import SimpleNamespace

import pytest
from helpers import DATA, Shell, person, table_of

from diceshell import yahtzee
from diceshell.common import locks
from diceshell.common.slow_work import no_progress
from diceshell.gutsy.game import GameInProgress
from diceshell.gutsy.strategies import optimal
from diceshell.shell.commands.records import _trend
from diceshell.shell.games.scorecard.session import ScorecardSession
from diceshell.shell.tables import recorded_games, records
from diceshell.shell.tables.records import read_records
from diceshell.transcript.replay import replay_file


@pytest.fixture(autouse=True)
def book(folder, monkeypatch):
    # Neither folder exists yet, as on a new machine.
    monkeypatch.setenv("DICESHELL_STATE", str(folder / "state" / "diceshell"))
    return records.records_path()


def finish(shell, start=""):
    """Play to the end, badly: bank at once, or take the first box. Return the last move."""
    shell(start)
    while game := shell.state.session.game:
        move = "hold" if shell.state.session.name == "gutsy" else f"score {game.scores[0].box}"
        shell(move)
    return move


def players():
    return Shell().json("records")["players"]


def test_games_are_remembered_across_shells_by_name_and_game():
    yahtzee.optimal_mean()
    scores, costs = [], []
    for seed, name in ((1, "amy"), (1, "AMY"), (2, "Amy")):
        shell = person(seed)
        finish(shell, f"yahtzee full {name} --vs greedy")
        scores.append(shell.state.session.finished.totals[0])
        costs.append(-shell.json("review")["players"][0]["choices"])
    finish(person(), "gutsy Amy Ben --goal 9")
    gutsy, scorecard, ben = players()
    assert (gutsy["game"], ben["name"], gutsy["wins"] + ben["wins"]) == ("gutsy", "Ben", 1)
    assert scorecard == pytest.approx(
        {
            "name": "Amy", "game": "scorecard", "games": 3, "wins": 0, "best": max(scores),
            "mean": sum(scores) / 3, "cost": sum(costs) / 3,
            "cost_lately": sum(costs[1:]) / 2, "cost_earlier": costs[0],
            "assisted": 0, "habit": "stop",
        }
    )  # fmt: skip
    latest = Shell().json("records aMy")["latest"]
    assert [game["score"] for game in latest[1:]] == scores[::-1]
    Shell().refuses("records Amyy", "did you mean")
    Shell().refuses("records --plot a.svg", "name one")


@pytest.mark.slow
def test_a_new_best_is_mentioned_and_the_trend_is_drawn(folder):
    shell = person()
    bests = {}
    mentions = 0
    for goal in (8, 40, 40, 8, 40, 8, 40):
        finish(shell, f"gutsy Amy Ben --goal {goal}")
        score = shell.state.session.latest_game.totals[0]
        assert ("A new best for Amy" in shell.messages) == (score > bests.get(goal, score))
        mentions += shell.messages.count("A new best for Amy")
        bests[goal] = max(score, bests.get(goal, 0))
    assert mentions
    shell("records Amy --plot a.svg")
    assert "Cost of the choices of Amy" in (folder / "a.svg").read_text("utf-8")


def test_scripts_add_nothing_and_a_replay_sees_nothing(folder, book):
    finish(Shell(), "gutsy Amy Ben --goal 2")
    (folder / "s.dice").write_text("gutsy Amy Ben --goal 2\nhold\n")
    person()("source s.dice")
    assert not book.exists()
    finish(person(), "gutsy Amy Ben --goal 2")
    (folder / "t.txt").write_text("dice> gutsy --goal 2; hold\n...\ndice> records\nNo records [..]")
    assert replay_file(folder / "t.txt").outcome == "passed"
    assert len(book.read_text().splitlines()) == 1


def test_a_run_without_a_human_is_not_recorded(book):
    person()("set dice manual; new gutsy --goal 2; addplayer Bot 2; run", "6")
    assert not book.exists()


def test_a_rigged_game_does_not_count_even_after_a_load_but_the_next_does():
    person()("rig 6; gutsy Amy Ben --goal 20; save s")
    shell = person()
    finish(shell, "load s")
    assert players() == []
    finish(shell, "run")
    assert players()[0]["games"] == 1


def test_a_game_that_is_finished_again_counts_once_with_its_last_result():
    shell = person()
    last_move = finish(shell, "gutsy Amy Ben --goal 9")
    shell(f"undo; {last_move}; undo; save s")
    other = person()
    finish(other, "load s; throw")
    assert [each["games"] for each in players()] == [1, 1]
    scores = [Shell().json(f"records {name}")["latest"][0]["score"] for name in ("Amy", "Ben")]
    assert scores == list(other.state.session.finished.totals)


def test_the_end_of_a_game_never_solves_and_records_judges_it_once(monkeypatch):
    shell = person()
    finish(shell, "gutsy 5 --goal 37")
    assert not optimal.solution.knows(37)
    cost = -shell.json("review")["players"][0]["choices"]
    assert players()[0]["cost"] == pytest.approx(cost) and cost > 0
    monkeypatch.setattr(recorded_games, "_judge", None)
    assert players()[0]["cost"] == pytest.approx(cost)


@pytest.mark.parametrize(
    "damage",
    [
        *(b'{"version":1,"id":"x","ti', b'{"version":2}\n', b"[]\n", b"\xff\0\0", b"null\n"),
        pytest.param(
            b'{"version":1,"id":"x","time":"","game":"gutsy","players":'
            b'[{"name":"Amy","win":1,"cost":0,"score":%b}]}\n' % (b"9" * 400),
            id="huge score",
        ),
    ],
)
def test_a_damaged_or_newer_line_loses_no_other(book, damage):
    finish(person(), "gutsy Amy Ben --goal 2")
    earlier = book.read_bytes() + damage
    book.write_bytes(earlier)
    finish(person(), "gutsy Amy Ben --goal 2")
    shell = Shell()
    assert shell.json("records")["players"][0]["games"] == 2
    assert "from line 2:" in shell.messages
    assert "1 line of" in shell.messages and book.read_bytes().startswith(earlier)


def test_shells_that_finish_together_lose_nothing(book, monkeypatch):
    """Linux would keep the lines apart by itself, so here they must also wait for the lock."""
    is_waiting = Event()
    clock = SimpleNamespace(monotonic=lambda: 0, sleep=lambda seconds: is_waiting.set())
    monkeypatch.setattr(locks, "time", clock)
    book.parent.mkdir(parents=True)
    with ThreadPoolExecutor(4) as pool:
        with locks.wait_for_lock(book.with_suffix(".lock")):
            writes = pool.map(lambda n: records._append(json.dumps([n] * 3000)), range(40))
            assert is_waiting.wait(10)
            assert not book.exists()
        list(writes)
    assert sorted(json.loads(line)[0] for line in book.read_text().splitlines()) == [*range(40)]


def test_a_file_that_cannot_be_written_does_not_spoil_the_game(book):
    book.mkdir(parents=True)
    shell = person()
    finish(shell, "gutsy Amy Ben --goal 2")
    assert "not in your records" in shell.messages and shell.state.session.statistics.games == 1


def test_version_1_still_opens(book):
    """These lines are never rewritten: they stand for the records that users have."""
    book.parent.mkdir(parents=True)
    book.write_bytes((DATA / "records" / "version-1.jsonl").read_bytes())
    assert [
        (each["game"], each["games"], each["best"], round(each["cost"], 4)) for each in players()
    ] == [("gutsy", 1, 13, 1.1252), ("scorecard", 2, 45, 219.5502)]


def test_a_line_with_habits_and_positions_still_opens(book):
    """This line is never rewritten either."""
    book.parent.mkdir(parents=True)
    book.write_bytes((DATA / "records" / "version-1-with-positions.jsonl").read_bytes())
    (zoe,) = players()
    assert (zoe["best"], round(zoe["cost"], 4), zoe["habit"]) == (57, 192.9112, "keep")
    assert Shell()("retry", "chance", "chance", "chance").count("Position") == 3


@pytest.mark.parametrize("help", ["hint", "hint gutsy 0 0 5", "hold; undo", "hint; save s; load s"])
def test_a_game_with_help_is_played_but_sets_no_best(help):
    shell = person(2)
    finish(shell, "gutsy Amy --vs 5 --goal 40")
    (unassisted,) = players()
    shell.interactive = False
    shell(f"seed 3; gutsy Amy --vs 5 --goal 40; {help}")
    finish(shell)
    assert "recorded as assisted" in shell.messages
    assert "new best" not in shell.messages
    (now,) = players()
    assert now == unassisted | {"games": 2, "assisted": 1, "wins": now["wins"]}
    assert ", assisted" in shell("records Amy")
    finish(shell, "run")
    assert players()[0]["assisted"] == 1


def test_only_the_person_who_had_help_is_assisted():
    shell = person(2)
    shell("gutsy Amy Ben --goal 40")
    helped = shell.state.session.game.seat
    finish(shell, "hint; hold; undo")
    assert [each["assisted"] for each in players()] == [int(seat == helped) for seat in (0, 1)]
    assert players()[helped]["best"] is None


def test_a_persons_records_name_the_costliest_habit():
    finish(person(), "gutsy Amy --vs 5 --goal 40")
    assert "Costliest habit lately at gutsy: holding too early" in person()("records Amy")


def test_retry_takes_positions_from_the_records_and_leaves_them_alone(book):
    yahtzee.optimal_mean()
    shell = person()
    finish(shell, "yahtzee full Amy --vs greedy")
    answers = ["chance"] * 3 + ["keep none"] * 3
    at_hand = shell("retry", *answers)
    before = book.read_bytes()
    assert at_hand.count("Position") == 3
    assert person()("retry", *answers) == at_hand
    assert book.read_bytes() == before
    finish(person(), "gutsy Ben --vs 5 --goal 41")
    person().refuses("retry", "retry Amy or retry Ben")
    assert person()("retry ben", "t", "t", "t").endswith("3 of 3 right.\n")


def test_older_records_have_no_positions_and_damaged_ones_are_named(book):
    book.parent.mkdir(parents=True)
    book.write_bytes((DATA / "records" / "version-1.jsonl").read_bytes())
    assert "hold no positions" in Shell()("retry")
    optimal.solution(40, no_progress)
    finish(person(), "gutsy Amy --vs 5 --goal 40")
    book.write_text(book.read_text().replace('"played":"hold"', '"played":"fold"'))
    shell = Shell()
    assert "hold no positions" in shell("retry Amy")
    assert "damaged" in shell.messages


def write_games(book, *players):
    """Write a game of Gutsy to 9 for each of these sets of Amy's keys."""
    book.parent.mkdir(parents=True, exist_ok=True)
    with book.open("w") as file:
        for number, keys in enumerate(players):
            player = {"name": "Amy", "score": 9, "win": 1, "cost": None} | keys
            line = {"version": 1, "id": str(number), "time": f"2026-01-{number + 1:02}T09:30:15"}
            line |= {"game": "gutsy", "rules": {"goal": 9}, "players": [player]}
            print(json.dumps(line), file=file)


def test_an_assisted_score_is_no_best_to_beat(book):
    write_games(book, {"score": 0}, {"score": 99, "assisted": True})
    shell = person(2)
    finish(shell, "gutsy Amy Ben --goal 9")
    assert "up from 0" in shell.messages


@pytest.mark.parametrize(
    ("totals", "shares"),
    [
        ([7], [None]),
        ([7, 9], [0, 1]),
        ([9, 9], [0.5, 0.5]),
        ([9, 9, 2, 9], [1 / 3, 1 / 3, 0, 1 / 3]),
    ],
)
def test_a_tie_splits_one_win(totals, shares):
    assert [records._share_of_win(totals, seat) for seat in range(len(totals))] == shares


def test_the_table_of_a_career(book):
    write_games(
        book,
        {"score": 10, "win": 1, "cost": 0.5},
        {"score": 4, "win": 0, "cost": 0.25},
        {"score": 13, "win": 0.5, "cost": 0.125},
        {"score": 9, "win": None},
    )
    lines = Shell()("records Amy").splitlines()
    assert lines[:2] == [
        "Player  Game   Games  Wins  Best  Mean  Cost lately  Earlier",
        "Amy     gutsy      4   1.5    13   9.0        12.5%    37.5%",
    ]
    assert lines[-5:] == [
        "When              Game   Result  Score   Cost",
        "2026-01-04 09:30  gutsy  alone       9      -",
        "2026-01-03 09:30  gutsy  tied       13  12.5%",
        "2026-01-02 09:30  gutsy  lost        4  25.0%",
        "2026-01-01 09:30  gutsy  won        10  50.0%",
    ]


@pytest.mark.parametrize(("games", "lately"), [(1, 1), (5, 3), (20, 10), (25, 10)])
def test_lately_is_the_last_ten_games_or_the_later_half(book, games, lately):
    write_games(book, *({"cost": number} for number in range(games)))
    (amy,) = players()
    assert amy["cost_lately"] == games - (lately + 1) / 2
    assert amy["cost_earlier"] == ((games - lately - 1) / 2 if games > lately else None)


def test_records_that_an_editor_has_saved_again_still_open(book):
    write_games(book, {"score": 10}, {"score": 12})
    clean = players()
    book.write_text(book.read_text(), "utf-8-sig", newline="\r\n")
    assert players() == clean


def test_a_games_details_are_found_after_blank_damaged_and_accented_lines(book):
    write_games(book, {"name": "Zoe", "habits": {"held": 1}}, {"habits": {"threw": 1}})
    text = book.read_text().replace("Zoe", "Zoë").replace("\n", "\n\n{\n")
    book.write_text(text, "utf-8-sig", newline="\r\n")
    assert [(each["name"], each["habit"]) for each in players()] == [
        ("Amy", "threw"),
        ("Zoë", "held"),
    ]


def test_the_costliest_habit_is_a_mean_over_the_latest_games(book):
    earlier = [{"habits": {"held": 9}}] * 2
    write_games(book, *earlier, {"habits": {"held": 0.3, "threw": 0.2}}, {"habits": {"threw": 0.3}})
    assert "throwing once too often (25.0% a game)" in person()("records Amy")


def test_a_game_from_a_newer_release_is_listed(book):
    write_games(book, {"cost": 2, "habits": {"banked": 2}})
    book.write_text(book.read_text().replace("gutsy", "farkle"))
    assert person()("records Amy").splitlines()[1].split()[1:] == [
        *("farkle", "1", "1", "9", "9.0", "2.0", "-")
    ]


def test_a_long_trend_is_drawn_as_means():
    short, long = (
        _trend("", "", [(game, 10 * game) for game in range(1, end)]) for end in (4, 201)
    )
    assert (short.x_label, short.places) == ("Game", [1, 2, 3])
    assert long.x_label == "Game (each point is the mean of 2)"
    assert (long.places[:2], long.series[""][:2]) == ([2, 4], [15, 35])


def test_retry_takes_the_latest_games_first():
    optimal.solution(40, no_progress)
    for seed, rival in enumerate(("Ben", "Cat", "Dan", "Eve")):
        finish(person(seed), f"gutsy Amy {rival} --goal 40")
    text = Shell()("retry Amy", "t", "t", "t")
    latest_first = [each for each in read_records().results if each.name == "Amy"][::-1]
    worst = [each.player["positions"][0]["moves"].split() for each in latest_first[:3]]
    start = GameInProgress.start(table_of("human", "human", goal=40))
    games = [reduce(GameInProgress.after, moves, start) for moves in worst]
    places = [(*game.own_and_rival, game.points) for game in games]
    assert len(set(places)) == 3
    shown = re.findall(r"(\d+) to (\d+), (\d+) at stake\.", text)
    assert [tuple(map(int, place)) for place in shown] == places


@pytest.mark.parametrize("is_solved", [True, False])
def test_a_turn_on_one_line_costs_the_records_what_it_costs_in_review(monkeypatch, is_solved):
    monkeypatch.setattr(ScorecardSession, "is_solved", lambda self: is_solved)
    shell = person()
    shell("set dice manual; yahtzee full Amy", *(f"11236 {box}" for box in yahtzee.BOXES))
    cost = -shell.json("review")["players"][0]["choices"]
    (amy,) = players()
    assert (amy["cost"], amy["habit"]) == (pytest.approx(cost), "box")


@pytest.mark.parametrize("is_solved", [True, False])
@pytest.mark.parametrize("dice", ["manual", "auto"])
def test_records_retry_and_review_agree_on_a_loaded_game(folder, monkeypatch, dice, is_solved):
    monkeypatch.setattr(ScorecardSession, "is_solved", lambda self: is_solved)
    *boxes, last = yahtzee.BOXES
    shell = person()
    shell("yahtzee full Amy; " + "; ".join(f"score {box}" for box in boxes) + "; save a")
    shell(f"set dice {dice}; load a; score {last}")
    review = shell.json("review")["players"][0]
    assert players()[0]["cost"] == pytest.approx(-review["choices"])
    costliest = max(mistake["cost"] for mistake in review["mistakes"])
    assert f" cost {costliest:.1f} points" in shell("retry", last, last, last)


def test_a_recorded_game_is_judged_against_the_rival_that_played_it():
    """A strategy of one's own is gone with its shell, so its seat is replayed as a human's."""
    shell = person()
    finish(shell, "strategy mine 'turn >= 2'; gutsy Amy --vs 20 --vs mine --goal 2")
    (result,) = records.read_records().results
    table = recorded_games._table_of(shell.context, result)
    assert [strategy for _, strategy in table.players] == ["human", "20", "human"]
