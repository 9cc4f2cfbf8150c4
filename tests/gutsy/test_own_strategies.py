"""Rules, functions, comparisons, and the chances in the middle of a game."""

from itertools import product

import pytest
from helpers import table_of
from hypothesis import given, settings
from hypothesis import strategies as st

from diceshell import DiceError, gutsy
from diceshell.common.slow_work import no_progress
from diceshell.dice import seeded_game
from diceshell.gutsy.exact.from_here import chances_from_here
from diceshell.gutsy.game import GameInProgress
from diceshell.gutsy.strategies.kinds import rule_strategy

CHASE = rule_strategy("chase", "turn >= 20 + (rival - own) / 4")
NEVER = rule_strategy("never", "turn >= goal")

NUMBERS = st.recursive(
    st.sampled_from(["turn", "own", "rival", "goal", "0", "3", "2.5"]),
    lambda part: st.builds(
        str.format,
        st.sampled_from(
            [f"({{}} {op} {{}})" for op in ("+", "-", "*", "/", "//", "%", "and", "or", "<", "!=")]
            + ["min({}, {}, {})", "max({}, {})", "abs({})", "-{}", "(not {})"]
            + ["({} if {} else {})", "({} < {} <= {})"]
        ),
        part,
        part,
        part,
    ),
    max_leaves=12,
)


@pytest.mark.slow
@settings(max_examples=300)
@given(NUMBERS, NUMBERS)
def test_a_rule_means_what_python_means(left, right):
    rule = f"{left} >= {right}"
    goal = 7
    positions = [p for p in product(range(goal), range(goal), range(2, goal)) if p[0] + p[2] < goal]
    names = ("own", "rival", "turn")
    try:
        holds = [eval(rule, dict(zip(names, p, strict=True), goal=goal)) for p in positions]
    except ZeroDivisionError:
        with pytest.raises(DiceError, match="divides by zero"):
            rule_strategy("x", rule).stop_table(goal)
    else:
        strategy = rule_strategy("x", rule)
        assert [
            strategy.stopping_rule(own, rival, goal)(turn) for own, rival, turn in positions
        ] == holds


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("__import__('os').system('x') > 0", "character 1 .* not allowed"),
        ("turn >= own.real", "character 9 .*'own.real' is not allowed"),
        ("turn ** 2 > 9", "not allowed"),
        ("turn in (1, 2)", "not allowed"),
        ("turn > 'é' or [x]", "character 8"),
        ("turn > 1e999", "not allowed"),
        ("min(turn) > 2", "two numbers or more"),
        ("max(*turn, 1) > 2", "not allowed"),
        ("trun > 20", "did you mean turn"),
        ("turn + 20", "not true or false"),
        ("turn > 20 or own", "character 14 .*'own' is a number"),
        ("turn >= ", "cannot be read"),
        ("turn = 20", "cannot be read at character 6"),
        ("", "cannot be read"),
        ("turn >" + " 1 +" * 124 + "1", "500 characters"),
        ("-" * 490 + "turn>1", "nested too deeply|cannot be read"),
        ("turn / (rival - 7) > 1", "divides by zero when turn is 2, own is 0, rival is 7"),
    ],
)
def test_a_bad_rule_gets_one_error_that_points_at_the_place(rule, message):
    with pytest.raises(DiceError, match=message):
        rule_strategy("x", rule).stop_table(101)


@pytest.mark.parametrize(
    ("first", "second", "chance"),
    [
        (20, 25, 0.488247),
        (20, 33, 0.528706),
        (25, 33, 0.536389),
        ("hold25", "hold20", 0.509758),
        ("pace", "hold25", 0.521217),
        (CHASE, "hold25", 0.490868),
        (CHASE, "pace", 0.446681),
        (NEVER, "hold20", 0.112038),
        (lambda own, rival, turn: turn >= 20 + (rival - own) / 4, "hold25", 0.490868),
    ],
)
def test_chances_over_both_seats(first, second, chance):
    wins = gutsy.compare([first, second]).wins
    assert (wins[0][1], wins[1][0]) == pytest.approx((chance, 1 - chance), abs=5.01e-7)


@pytest.mark.slow
def test_a_comparison_agrees_with_odds_and_ranks_by_the_mean():
    words = ["9..7", "hold8..9", 150, "pace", "optimal", NEVER, 8]
    result = gutsy.compare(words, goal=30)
    entrants = [9, 8, 7, "hold8", "hold9", *words[2:]]
    assert result.strategies == tuple(map(str, entrants))
    for (i, one), (j, other) in product(enumerate(entrants), repeat=2):
        opening = gutsy.odds(table_of(one, other, goal=30)).players[0].win
        second = gutsy.odds(table_of(other, one, goal=30)).players[1].win
        assert result.wins[i][j] == pytest.approx((opening + second) / 2, abs=1e-8)
    assert result.ranking[-1] == ("150", pytest.approx((sum(result.wins[5]) - 0.5) / 9))


@pytest.mark.parametrize(
    "strategies", [[20], ["1..101"], [20, "human"], [20, "hold1..x"], [900, 901]]
)
def test_what_cannot_be_compared_is_refused(strategies):
    with pytest.raises(DiceError):
        gutsy.compare(strategies)


@pytest.mark.slow
def test_a_function_with_gaps_plays_alike_in_every_engine():
    def odd_one(own, rival, turn):
        return turn > 11 and (turn + own + rival) % 4 == 0

    table = table_of(odd_one, CHASE, 20)
    games = [list(gutsy.play_game(table, seeded_game(5, n))) for n in range(1, 2001)]
    for game in games[:50]:
        totals = [0, 0, 0]
        for seat, _, points, total in game:
            if seat == 0 and points and total < 101:
                assert odd_one(totals[0], max(totals[1:]), points)
            totals[seat] = total
    counts = gutsy.simulate(table, 2000, seed=5)
    assert counts.throws[0] == sum(len(t.faces) for game in games for t in game if t.seat == 0)
    assert counts.wins[0] == sum(game[-1].seat == 0 for game in games)


@pytest.mark.parametrize("function", [lambda turn: True, lambda own, rival, turn: 20])
def test_a_wrong_function_is_refused(function):
    with pytest.raises(DiceError, match="function"):
        gutsy.odds(table_of(function, 20))


def test_the_chances_in_play_agree_with_the_hint_and_with_the_opening():
    game = GameInProgress.start(table_of("human", "optimal"))
    for move in ["6", "5", "hold", "4", "1", "6", "6", "3"]:
        game = game.after(move)
    assert chances_from_here(game, no_progress).wins[0] == pytest.approx(
        gutsy.hint(11, 0, 15)[0].value
    )
    table = table_of(150, "pace", goal=40)
    lost_one = GameInProgress.start(table).after("1")
    swapped = gutsy.odds(table_of("pace", 150, goal=40)).players[1].win
    assert chances_from_here(lost_one, no_progress).wins[0] == pytest.approx(swapped)
