from functools import cache
from itertools import product

import pytest
from helpers import table_of

from diceshell import DiceError
from diceshell.common.intervals import share_interval
from diceshell.gutsy import best_risk, hint, odds, simulate, turn_odds


def six(value):
    """Match a figure that is given to six decimal places."""
    return pytest.approx(value, abs=5.01e-7)


def first_wins(*strategies, goal=101):
    return odds(table_of(*strategies, goal=goal)).players[0].win


def test_one_turn():
    chances = [0.624541, 0.099713, 0.094991, 0.074189, 0.054196, 0.035198, 0.017173]
    assert turn_odds(20).points == six(dict(zip([0, *range(20, 26)], chances, strict=True)))


@pytest.mark.parametrize(
    ("risks", "figures"),
    [
        ((20, 25), [0.518133, 9.980433, 14.024322, 44.344346]),
        ((40, 45), [0.625235, 33.372179, 43.324609, 85.057272]),
    ],
)
def test_two_risk_factors(risks, figures):
    (first, second), to_win = odds(table_of(*risks))
    assert [first.win, first.throws_to_risk, second.throws_to_risk, to_win] == six(figures)


def test_three_risk_factors():
    assert [p.win for p in odds(table_of(10, 20, 30)).players] == six(
        [0.230700, 0.499272, 0.270028]
    )


def test_best_risk_against_25():
    best = best_risk(table_of("human", 25), 0)
    assert (best.best, best.risks[25], list(best.risks)) == (25, six(0.528022), [*range(1, 102)])


@pytest.mark.parametrize(
    ("first", "second", "goal", "chance"),
    [
        ("hold20", "hold20", 100, 0.534698),
        ("optimal", "optimal", 100, 0.530593),
        ("optimal", "optimal", 101, 0.530417),
        ("optimal", "hold20", 100, 0.571498),
        ("hold20", "optimal", 100, 0.491658),
    ],
)
def test_two_players(first, second, goal, chance):
    assert first_wins(first, second, goal=goal) == six(chance)


@pytest.mark.parametrize(
    ("rival", "edge"), [("hold20", 0.079840), ("hold25", 0.042139), ("pace", 0.009219)]
)
def test_the_edge_of_optimal_play(rival, edge):
    assert first_wins("optimal", rival, goal=100) - first_wins(rival, "optimal", goal=100) == six(
        edge
    )


def test_hints():
    assert hint(0, 0, 20) == (("throw", six(0.619183)), ("hold", six(0.618624)))
    assert hint(0, 0, 21) == (("hold", six(0.626233)), ("throw", six(0.625523)))
    assert hint(90, 0, 500)[0] == ("hold", 1)


@pytest.mark.parametrize("goal", [1, 2, 7, 14])
def test_optimal_play_against_value_iteration(goal):
    states = [s for s in product(range(goal), repeat=3) if s[0] + s[2] < goal]
    win = dict.fromkeys(states, 0.5)

    def actions(own, rival, turn):
        onward = sum(win.get((own, rival, turn + face), 1) for face in range(2, 7))
        return {
            "throw": (1 - win[rival, own, 0] + onward) / 6,
            "hold": 1 - win[rival, own + turn, 0],
        }

    for _ in range(60):
        for state in reversed(states):
            choices = actions(*state)
            win[state] = max(choices.values()) if state[2] else choices["throw"]
    for state in states:
        assert dict(hint(*state, goal=goal)) == pytest.approx(actions(*state), abs=1e-10)


def brute_force(table):
    """Push the chance of every position forward, turn by turn, until none is left."""

    @cache
    def turn(seat, own, rival, points=0, throws=0):
        stops = table.strategies[seat].stopping_rule(own, rival, table.goal)
        if throws and stops(points):
            return {(points, throws): 1}
        ends = {(0, throws + 1): 1 / 6}
        for face in range(2, 7):
            for end, p in turn(seat, own, rival, points + face, throws + 1).items():
                ends[end] = ends.get(end, 0) + p / 6
        return ends

    seats = len(table.players)
    positions = {(0,) * seats: 1}
    wins = [0] * seats
    thrown = [0] * seats
    banked = [0] * seats
    for seat in [*range(seats)] * 60:
        following = {}
        for totals, chance in positions.items():
            rival = max(totals[:seat] + totals[seat + 1 :], default=0)
            for (points, throws), p in turn(seat, totals[seat], rival).items():
                thrown[seat] += chance * p * throws
                banked[seat] += chance * p * bool(points)
                after = (*totals[:seat], totals[seat] + points, *totals[seat + 1 :])
                if after[seat] >= table.goal:
                    wins[seat] += chance * p
                else:
                    following[after] = following.get(after, 0) + chance * p
        positions = following
    return wins, [n / turns for n, turns in zip(thrown, banked, strict=True)]


@pytest.mark.parametrize(
    "strategies",
    [(4,), (1, 14), ("hold5", 7, "hold9"), ("pace", 6), ("hold4", "optimal"), ("optimal", "pace")],
)
def test_odds_against_brute_force(strategies):
    table = table_of(*strategies, goal=12)
    wins, averages = brute_force(table)
    players, to_win = odds(table)
    assert [player.win for player in players] == pytest.approx(wins, abs=1e-10)
    if to_win is not None:
        assert [player.throws_to_risk for player in players] == pytest.approx(averages, abs=1e-9)


@pytest.mark.parametrize("rival", [9, "hold6", "pace", "optimal"])
@pytest.mark.parametrize("seat", [0, 1])
def test_best_agrees_with_odds(rival, seat):
    def table(risk):
        return table_of(*[(risk, rival), (rival, risk)][seat], goal=16)

    chances = {risk: odds(table(risk)).players[seat].win for risk in range(1, 17)}
    assert best_risk(table(1), seat).risks == pytest.approx(chances, abs=1e-10)


@pytest.mark.parametrize(
    "strategies", [(20, 25), (10, "hold20", 30), ("optimal", "pace"), ("hold25", "optimal")]
)
def test_simulations_land_around_the_exact_values(strategies):
    table = table_of(*strategies)
    exact = odds(table)
    counts = simulate(table, 200_000, seed=1)
    for seat, player in enumerate(exact.players):
        low, high = share_interval(counts.wins[seat], counts.games)
        assert low < player.win < high
        if player.throws_to_risk:
            average = counts.throws[seat] / counts.reached[seat]
            assert average == pytest.approx(player.throws_to_risk, rel=0.005)
    if exact.throws_to_win:
        assert counts.winner_throws / counts.games == pytest.approx(exact.throws_to_win, rel=0.005)


def test_the_largest_table_and_goal_are_answered():
    players, _ = odds(table_of(*[20, 25, "hold30", 100] * 25, goal=1000))
    assert sum(player.win for player in players) == pytest.approx(1, abs=1e-9)


def test_tables_that_almost_never_end_get_an_answer_or_a_refusal():
    assert first_wins(200, 200) == pytest.approx(0.5, abs=1e-4)
    assert first_wins(1000, 20) == pytest.approx(0, abs=1e-15)
    assert first_wins("pace", 1000) == pytest.approx(1)
    assert best_risk(table_of(20, 1000), 0).risks[20] == pytest.approx(1)
    for strategies, goal in (((500, 500), 101), ((1000,) * 100, 101), (("hold1000", 900), 1000)):
        with pytest.raises(DiceError, match="too many rounds"):
            odds(table_of(*strategies, goal=goal))
