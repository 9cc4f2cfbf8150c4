import pytest
from helpers import table_of

from diceshell import DiceError
from diceshell.common.names import alphabetical_seats
from diceshell.dice import scripted, seeded_game
from diceshell.gutsy import Table, Turn, game_statistics, odds, play_game, simulate
from diceshell.gutsy.rules import rival_total
from diceshell.gutsy.strategies.kinds import KINDS, Kind, keep_pace


def test_a_one_loses_the_turn_and_the_first_to_the_goal_wins_at_once():
    table = table_of(10, 10, 10, goal=10)
    turns = list(play_game(table, scripted([6, 1, 5, 5])))
    assert turns == [Turn(0, (6, 1), 0, 0), Turn(1, (5, 5), 10, 10)]
    assert game_statistics(table, turns) == (
        1,
        (1, 0, 0, 0, 2, 1),
        (0, 1, 0),
        (2, 2, 0),
        (0, 1, 0),
        2,
    )


def test_a_risk_factor_throws_past_the_goal_and_hold_does_not():
    assert next(play_game(table_of(12, goal=5), scripted([6, 6]))).faces == (6, 6)
    assert next(play_game(table_of("hold12", goal=5), scripted([6, 6]))).faces == (6,)


@pytest.mark.parametrize(
    ("own", "rival", "expected"),
    [
        (0, 0, 21),
        (0, 3, 21),
        (0, 4, 22),
        (4, 0, 21),
        (5, 0, 20),
        (10, 71, 29),
        (10, 72, 91),
        (72, 0, 29),
    ],
)
def test_pace(own, rival, expected):
    assert keep_pace(own, rival, 101) == expected


def test_the_rival_is_the_leading_other_player():
    assert [rival_total([50, 70, 60], seat) for seat in range(3)] == [70, 60, 70]
    assert rival_total([50], 0) == 0


def test_names_sort_ignoring_case_and_accents():
    names = ["zoe", "Émile", "Fay", "Øre", "dan", "Pia"]
    assert [names[seat] for seat in alphabetical_seats(names)] == [
        "dan",
        "Émile",
        "Fay",
        "Øre",
        "Pia",
        "zoe",
    ]


@pytest.mark.parametrize(
    ("players", "goal", "message"),
    [
        ([("Straße", 20), ("STRASSE", 20)], 101, "already"),
        ([("é", 20), ("e\u0301", 20)], 101, "already"),
        ([(f"P{n}", 20) for n in range(101)], 101, "at most 100"),
        ({"a\x1b[31m": 20}, 101, "printable"),
        ({" ": 20}, 101, "empty"),
        ({"Amy": 2.5}, 101, "risk factor"),
        ({"Amy": True}, 101, "risk factor"),
        ({"Amy": 20}, 1001, "goal"),
        ({"Amy": "optimal"}, 251, "250"),
    ],
)
def test_impossible_tables_are_refused(players, goal, message):
    with pytest.raises(DiceError, match=message):
        Table(players, goal)


@pytest.mark.parametrize(
    ("strategies", "message"), [((), "no players"), (("human",), "human"), ((500,), "10\\^8")]
)
def test_tables_that_cannot_finish_by_themselves_are_not_simulated(strategies, message):
    with pytest.raises(DiceError, match=message):
        simulate(table_of(*strategies), 1, seed=0)


@pytest.mark.slow
def test_one_entry_is_all_that_a_new_strategy_needs(monkeypatch):
    def trail(level, own, rival):
        return level + (5 if rival > own else 0)

    monkeypatch.setitem(KINDS, "trailN", Kind("a little bolder when behind", target=trail))
    table = table_of("Trail 20", 25)
    assert list(map(str, table.strategies)) == ["trail20", "25"]
    wins = sum(list(play_game(table, seeded_game(1, n)))[-1].seat == 0 for n in range(1, 3001))
    assert simulate(table, 3000, seed=1).wins[0] == wins
    assert odds(table).players[0].win == pytest.approx(wins / 3000, abs=0.03)
    assert odds(table).players[0].win != pytest.approx(odds(table_of(20, 25)).players[0].win)
