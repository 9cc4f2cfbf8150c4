"""The bulk simulator must play exactly the games of the plain engine."""

import math
from dataclasses import replace
from functools import reduce
from unittest.mock import patch

import numpy as np
import pytest
from helpers import Shell, table_of
from hypothesis import example, given, settings
from hypothesis import strategies as st

from diceshell.dice import DIVISOR, game_keys, seeded_game
from diceshell.gutsy import play_game, pool, simulate
from diceshell.gutsy.bulk import blocks, packed, simulation
from diceshell.gutsy.bulk.every_turn import trace_games
from diceshell.gutsy.bulk.long_games import play_long_game
from diceshell.gutsy.rules import throw_turn
from diceshell.gutsy.statistics import summarise
from diceshell.gutsy.strategies.optimal import solution

STRATEGIES = st.one_of(st.integers(1, 45), st.integers(1, 45).map("hold{}".format), st.just("pace"))
SEEDS = st.integers(0, 2**64 - 1)


def assert_same_games(table, seed, games, lanes):
    turns = [list(play_game(table, seeded_game(seed, n))) for n in games]
    plain = [summarise(table, game) for game in turns]
    rows = [
        [n, game.winner, game.rounds, sum(game.statistics.throws)]
        + [x for pair in zip(game.totals, game.statistics.throws, strict=True) for x in pair]
        for n, game in zip(games, plain, strict=True)
    ]
    with patch.object(blocks, "LANES", lanes):
        played = list(blocks.play_blocks(table, seed, games, lambda rows: rows.T.tobytes()))
    block_counts, block_rows = zip(*played, strict=True)
    assert reduce(pool, block_counts) == reduce(pool, (game.statistics for game in plain))
    traced, results = trace_games(table, seed, games)
    assert list(zip(traced.seats, traced.throws, traced.points, traced.totals, strict=True)) == [
        (seat, len(faces), points, total) for game in turns for seat, faces, points, total in game
    ]
    assert results.faces.T.tolist() == [list(game.statistics.faces) for game in plain]
    assert b"".join(block_rows) == np.array(rows, np.int64).tobytes()


@pytest.mark.slow
@given(
    st.lists(STRATEGIES, min_size=1, max_size=6),
    st.integers(1, 130),
    SEEDS,
    st.integers(1, 10**12),
    st.integers(1, 60),
    st.integers(4, 64),
)
def test_random_tables(strategies, goal, seed, first, games, lanes):
    assert_same_games(table_of(*strategies, goal=goal), seed, range(first, first + games), lanes)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("strategies", "goal", "games"),
    [
        ((150,), 101, 12),
        ((150, 149), 101, 12),
        ((1,), 1000, 20),
        ((2, "hold3"), 1000, 20),
        ((1000, 20), 1000, 20),
        ((60, "pace"), 1000, 10),
        (tuple(range(1, 101)), 101, 30),
        (("optimal",), 101, 50),
        (("optimal", "optimal"), 101, 2000),
        ((25, "optimal", "pace", "hold30"), 101, 200),
    ],
)
def test_extreme_tables(strategies, goal, games):
    assert_same_games(
        table_of(*strategies, goal=goal), 7, range(1, games + 1), lanes=8 + games // 4
    )


def test_optimal_turns_may_jump_over_a_band_of_stops():
    next_stop = solution(101).next_stop
    first = next_stop[:, :, 0].astype(int)
    own, rival = np.indices(first.shape)
    own, rival = np.nonzero(next_stop[own, rival, np.minimum(first + 3, 106)] > first + 3)
    situations = np.resize(own * 101 + rival, 3000)
    states = game_keys(1, range(1, 3001))
    tallies = np.array(divmod(situations, 101)) << packed.POINTS_SHIFT
    points = blocks.seat_turns(table_of("optimal", 20), 0, states, tallies) >> packed.POINTS_SHIFT
    jumps = 0
    for game, situation in enumerate(situations):
        stops = next_stop.reshape(101 * 101, -1)[situation]
        faces = next(seeded_game(1, game + 1))
        _, banked = throw_turn(faces, lambda n, stops=stops: stops[n] == n)
        assert points[game] == banked
        jumps += banked > int(stops[0]) + 5
    assert jumps


@pytest.mark.parametrize("risk", [20, 101, 512, 513, 1000])
def test_no_counter_overflows_even_if_every_die_shows_two(risk):
    all_twos = DIVISOR * int("1" * 12, 6)
    with patch.object(packed, "mix_many", lambda states: np.full_like(states, all_twos)):
        ((counts, _),) = blocks.play_blocks(table_of(risk, goal=1000), 0, range(1, 601))
    twos = (risk + 1) // 2
    turns = math.ceil(1000 / (2 * twos))
    assert counts.faces == (0, 600 * turns * twos, 0, 0, 0, 0)
    assert counts.reached == (600 * turns,)


@pytest.mark.slow
@settings(max_examples=25)
@given(
    st.lists(STRATEGIES, min_size=1, max_size=3),
    SEEDS,
    st.lists(st.integers(1, 40), min_size=1, max_size=4),
    st.text("123456", max_size=300),
    st.integers(1, 4),
)
@example([20, 25], 0, [3, 7], "6" * 100, 2)
def test_splits_threads_levels_and_rigged_dice_change_nothing(words, seed, runs, rig, threads):
    setup = "; ".join(f"addplayer P{seat} {word}" for seat, word in enumerate(words))
    plain = Shell(seed)
    fast = Shell(seed)
    stepwise = Shell(seed)
    plain(f"{setup}; rig {rig}; run {sum(runs)} --show turns")
    with (
        patch.object(simulation, "bulk_is_faster", lambda table, games: games > 0),
        patch("diceshell.common.slow_work.thread_count", lambda: threads),
        patch.object(blocks, "LANES", 8),
    ):
        fast(f"{setup}; rig {rig}; " + "; ".join(f"run {n} --show none" for n in runs))
        traced = Shell(seed)(f"{setup}; rig {rig}; run {sum(runs)} --show turns")
    with patch("diceshell.shell.tables.runs.needs_a_person", lambda context: True):
        text = stepwise(f"{setup}; rig {rig}; run {sum(runs)} --show turns")
    assert fast.state == plain.state
    assert text == traced == plain.out.results.getvalue()


@pytest.mark.parametrize(
    ("strategies", "goal"),
    [((120,), 101), ((90, "hold80", 100), 250), (("pace", "hold30", 9), 300), (("optimal", 5), 40)],
)
def test_long_games_are_the_same_games(strategies, goal):
    table = table_of(*strategies, goal=goal)
    for number in range(1, 16):
        plain = summarise(table, play_game(table, seeded_game(3, number)))
        assert play_long_game(table, 3, number) == plain


def test_a_table_of_long_games_reports_each_game_at_once():
    shell = Shell()
    plain = Shell()
    assert simulation.games_are_long(table_of(180)) and not simulation.games_are_long(table_of(50))
    shown = shell("addplayer A 180; run 3 --show games")
    with patch.object(simulation, "games_are_long", lambda table: False):
        assert plain("addplayer A 180; run 3 --show games") == shown


@pytest.mark.parametrize("show", ["rounds", "turns", "games"])
@pytest.mark.parametrize(
    "table",
    [
        "addplayer Amy 20; addplayer Ben 25",
        'set style classic; addplayer Zoë 20; addplayer 李小龍 pace; addplayer "A {b}%s" hold30',
        "new gutsy --goal 30; addplayer Solo 60",
        "new gutsy --goal 1; addplayer A 9; addplayer B 9; addplayer Christopher 2",
    ],
    ids=["usual", "classic", "long turns", "missed turns"],
)
def test_a_printed_run_is_the_same_to_the_byte(folder, table, show):
    commands = f"{table}; run 3; run 40 --show {show} --csv g.csv --force; stats --json"
    plain = Shell(5)(commands), (folder / "g.csv").read_bytes()
    with (
        patch.object(simulation, "games_to_trace_at_once", lambda table, games: 13 * (games > 3)),
        patch("diceshell.shell.games.gutsy.bulk_text._TURNS_A_BATCH", 30),
    ):
        assert (Shell(5)(commands), (folder / "g.csv").read_bytes()) == plain


def test_the_column_of_wins_widens_in_the_middle_of_a_run():
    texts = []
    for at_once in (0, 10):
        shell = Shell(5)
        shell("addplayer Amy 20; addplayer Ben 25")
        session = shell.state.session
        many = session.statistics._replace(games=10**9, wins=(10**9 - 2, 2), faces=(1,) * 6)
        shell.context.state = shell.state._replace(session=replace(session, statistics=many))
        with patch.object(simulation, "games_to_trace_at_once", return_value=at_once):
            texts.append(shell("run 10 --show games"))
    assert texts[0] == texts[1]
    assert "Factor  Times Won" in texts[0] and "Factor   Times Won" in texts[0]


def test_ctrl_c_keeps_every_game_that_was_printed():
    shell = Shell(5)
    shell("addplayer Amy 20")
    shell.interrupt_after("Game 700 ")
    with pytest.raises(KeyboardInterrupt):
        shell("run 9000 --show turns")
    printed = shell.out.results.getvalue().count("Winner")
    assert 700 <= printed == shell.state.session.statistics.games < 9000


@pytest.mark.parametrize(
    ("strategies", "goal", "games", "is_bulk"),
    [
        (range(10, 110), 101, 20_000, True),
        (range(10, 110), 101, 200, False),
        (["pace"] * 100, 1000, 200, True),
        ([170], 101, 10**6, False),
    ],
    ids=["a crowd", "a crowd, briefly", "a crowd that watches", "very long games"],
)
def test_slow_blocks_are_played_if_the_other_engines_are_slower(strategies, goal, games, is_bulk):
    assert simulation.bulk_is_faster(table_of(*strategies, goal=goal), games) == is_bulk


def test_the_api_counts_alike_on_both_sides_of_its_change_of_engine():
    table = table_of(20, "pace")
    one_by_one = pool(simulate(table, 99, seed=4), simulate(table, 1, seed=4, first=100))
    assert simulate(table, 100, seed=4) == one_by_one
