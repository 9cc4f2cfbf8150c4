"""The chances from the middle of a game, against a slow method that knows no tricks."""

from functools import cache

import numpy as np
import pytest
from helpers import table_of

from diceshell.common.slow_work import no_progress
from diceshell.gutsy import odds
from diceshell.gutsy.exact.from_here import chances_from_here
from diceshell.gutsy.game import GameInProgress
from diceshell.gutsy.rules import rival_total


def game_after(moves, *strategies, goal):
    game = GameInProgress.start(table_of(*strategies, goal=goal))
    for move in moves.split():
        game = game.after(move)
    return game


def brute_force(game, table):
    """Push the chance of every position forward, a turn at a time, until nearly none is left."""
    seats = len(table.players)
    goal = table.goal

    @cache
    def banked(seat, own, rival, points):
        if points and table.strategies[seat].stopping_rule(own, rival, goal)(points):
            return {points: 1.0}
        chances = {0: 1 / 6}
        for face in range(2, 7):
            for gain, chance in banked(seat, own, rival, points + face).items():
                chances[gain] = chances.get(gain, 0) + chance / 6
        return chances

    wins = np.zeros(seats)
    seat = game.seat
    points = game.points
    positions = {game.totals: 1.0}
    while sum(positions.values()) > 1e-11:
        following = {}
        for totals, chance in positions.items():
            endings = banked(seat, totals[seat], rival_total(totals, seat), points)
            for gain, share in endings.items():
                after = (*totals[:seat], totals[seat] + gain, *totals[seat + 1 :])
                if after[seat] >= goal:
                    wins[seat] += chance * share
                else:
                    following[after] = following.get(after, 0) + chance * share
        seat = (seat + 1) % seats
        points = 0
        positions = following
    return wins.tolist()


MOVES = ["", "6", "6 5 hold 3", "6 6 hold 1 4 2", "1 1 1 6 6 2"]


@pytest.mark.parametrize("moves", MOVES)
@pytest.mark.parametrize("strategies", [(5,), ("pace", 6), (9, "optimal"), (6, "hold9", 18)])
def test_exact_tables(moves, strategies):
    game = game_after(moves, *strategies, goal=16)
    wins, margin, _ = chances_from_here(game, no_progress)
    assert (wins, margin) == (pytest.approx(brute_force(game, game.table), abs=1e-9), 0)


@pytest.mark.parametrize("moves", MOVES)
def test_three_players_who_watch_the_totals_get_an_estimate(moves):
    game = game_after(moves, "human", "pace", 6, goal=16)
    wins, margin, _ = chances_from_here(game, no_progress)
    assert 0 < margin < 0.01
    assert wins == pytest.approx(
        brute_force(game, table_of("optimal", "pace", 6, goal=16)), abs=2 * margin
    )


def test_the_start_of_a_game_has_the_tables_odds():
    game = game_after("", 10, 20, 30, goal=101)
    expected = [player.win for player in odds(game.table).players]
    assert chances_from_here(game, no_progress).wins == pytest.approx(expected)


def test_a_human_who_has_thrown_far_past_the_goal_has_won():
    game = game_after("6 " * 9, "human", 5, 5, goal=10)
    assert chances_from_here(game, no_progress)[:2] == ((1, 0, 0), 0)


def test_odds_in_the_shell_are_from_here_and_say_what_they_are(shell):
    shell(f"addplayer A human; addplayer B 20; addplayer C 25; rig {'6' * 16} 1 1 2; run")
    shell("t; " * 15 + "h")
    assert shell.state.session.game.totals == (96, 0, 0)
    answer = shell.json("odds")
    assert not answer["exact"] and answer["players"][0]["win"] > 0.98
    assert shell("odds").endswith(
        "from here, taking a human to play optimal.\n"
        "This is an estimate: each chance is within 0.003, 19 times in 20.\n"
    )


def test_pace_stands_in_for_a_human_where_optimal_is_not_solved(shell):
    assert shell("rig 2; gutsy 20 --goal 251; odds").endswith("a human to play pace.\n")
