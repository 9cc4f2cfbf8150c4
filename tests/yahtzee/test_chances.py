"""Spreads, chances to win and play for a goal, against brute force and published figures."""

from collections import Counter
from functools import cache
from itertools import combinations, product

import pytest

from diceshell import DiceError
from diceshell.yahtzee import (
    Standing,
    Table,
    score_odds,
    scorecard_hint,
    simulate,
    win_hint,
    win_odds,
)
from diceshell.yahtzee.card import Position
from diceshell.yahtzee.hands import kept_dice
from diceshell.yahtzee.solver.coach import rank_moves

ENDGAMES = [
    Position(("chance",), 0),
    Position(("fours", "large-straight"), 51, True),
    Position(("ones", "yahtzee"), 60),
    Position(("twos", "full-house"), 20, True),
]
TURNS = [((4, 4, 4, 4, 4), 0), ((1, 2, 4, 4, 5), 1), ((1, 1, 2, 2, 6), 2)]
SEVEN = ["ones", "fours", "sixes", "four-of-a-kind", "large-straight", "yahtzee", "chance"]


def standing(position, dice=(), rerolls=2, total=0, strategy="optimal"):
    return Standing(total, *position, dice, rerolls, strategy)


@cache
def fills(keep):
    """The chance of each roll that a keep can become."""
    rolls = Counter(
        tuple(sorted(keep + faces)) for faces in product(range(1, 7), repeat=5 - len(keep))
    )
    return [(roll, count / rolls.total()) for roll, count in rolls.items()]


def best_payoff(payoff, joker):
    """Brute force: try every move in every position, with the points gained so far."""

    @cache
    def of_keep(position, gained, keep, rolls):
        if not position.open:
            return payoff(gained)
        return sum(p * of_roll(position, gained, roll, rolls - 1) for roll, p in fills(keep))

    @cache
    def of_roll(position, gained, dice, rerolls):
        if not rerolls:
            scores = position.scores(dice, joker)
            return max(of_keep(position.after(s), gained + s.gain, (), 3) for s in scores)
        keeps = {keep for size in range(6) for keep in combinations(dice, size)}
        return max(of_keep(position, gained, keep, rerolls) for keep in keeps)

    return of_roll


@cache
def spread(position, dice, rerolls, strategy, joker):
    """Brute force: follow the coach's moves through every way that the dice can fall."""
    result = Counter()
    if not position.open:
        return Counter({0: 1})
    if dice:
        (box, letters), _ = rank_moves(strategy, joker, position, dice, rerolls)[0]
        if box:
            score = position.score(box, dice)
            rest = spread(position.after(score), (), 3, strategy, joker)
            return Counter({score.gain + points: p for points, p in rest.items()})
    for roll, chance in fills(kept_dice(dice, letters) if dice else ()):
        for points, p in spread(position, roll, rerolls - 1, strategy, joker).items():
            result[points] += chance * p
    return result


@pytest.mark.slow
@pytest.mark.parametrize(("strategy", "joker"), [("optimal", "forced"), ("greedy", "free")])
@pytest.mark.parametrize("position", ENDGAMES)
def test_the_spread_against_brute_force(position, strategy, joker):
    for dice, rerolls in [*TURNS, ((), 3)]:
        odds = score_odds(standing(position, dice, min(rerolls, 2), 0, strategy), joker=joker)
        assert odds.exact
        assert odds.scores == pytest.approx(dict(spread(position, dice, rerolls, strategy, joker)))


@pytest.mark.parametrize(("joker", "need"), [("forced", 25), ("free", 60), ("forced", 151)])
@pytest.mark.parametrize("position", ENDGAMES)
def test_playing_for_a_target_against_brute_force(position, joker, need):
    brute = best_payoff(lambda gained: float(gained >= need), joker)
    boxes, upper, bonus = position
    for dice, rerolls in TURNS:
        best, *_ = scorecard_hint(
            dice,
            rerolls=rerolls,
            open_boxes=boxes,
            upper=upper,
            bonus=bonus,
            joker=joker,
            need=need,
        )
        assert best.value == pytest.approx(brute(position, 0, dice, rerolls), abs=1e-12)


@pytest.mark.slow
@pytest.mark.parametrize("position", ENDGAMES[1:3])
def test_playing_to_win_and_the_chances_to_win_against_brute_force(position):
    rivals = [standing(ENDGAMES[0], total=110), Standing(135, [])]
    first_rival = spread(ENDGAMES[0], (), 3, "optimal", "forced")

    @cache
    def share(gained):
        finals = [([100 + gained, 110 + points, 135], p) for points, p in first_rival.items()]
        return sum(p / each.count(each[0]) for each, p in finals if each[0] == max(each))

    dice, rerolls = TURNS[1]
    players = [standing(position, dice, rerolls, 100), *rivals]
    best = win_hint(players)[0].value
    assert best == pytest.approx(
        best_payoff(share, "forced")(position, 0, dice, rerolls), abs=1e-12
    )
    own = spread(position, dice, rerolls, "optimal", "forced")
    odds = win_odds(players)
    assert odds.wins[0] == pytest.approx(sum(p * share(points) for points, p in own.items()))
    assert sum(odds.wins) == pytest.approx(1)
    assert odds.exact
    assert best >= odds.wins[0] - 1e-12


@pytest.mark.parametrize(
    ("dice", "boxes", "upper", "need", "chance"),
    [
        ((1, 2, 4, 6, 6), ["chance"], 0, 25, 0.587191),
        ((2, 3, 4, 6, 6), ["sixes", "large-straight", "chance"], 45, 60, 0.877819),
        ((2, 3, 4, 6, 6), ["sixes", "large-straight", "chance"], 45, 100, 0.349983),
        ((3, 3, 4, 4, 5), SEVEN, 30, 180, 0.083286),
    ],
)
def test_known_chances_beat_playing_for_the_mean_whose_mean_is_the_coachs(
    dice, boxes, upper, need, chance
):
    best = scorecard_hint(dice, open_boxes=boxes, upper=upper, need=need)[0]
    # Brute force gives 0.87781843 and 0.34998352, so the last digit of these figures is soft.
    assert best.value == pytest.approx(chance, abs=1e-6)
    odds = score_odds(Standing(0, boxes, upper, dice=dice))
    assert odds.at_least(need) <= best.value + 1e-12
    assert odds.mean == pytest.approx(scorecard_hint(dice, open_boxes=boxes, upper=upper)[0].value)


@pytest.mark.parametrize(("need", "chance"), [(0, 1), (3, 1), (5000, 0)])
def test_tied_chances_go_to_the_better_mean(need, chance):
    position = {"open_boxes": ["sixes", "chance"], "upper": 45}
    for_mean = scorecard_hint((2, 3, 4, 6, 6), **position)
    options = scorecard_hint((2, 3, 4, 6, 6), need=need, **position)
    assert options == tuple((action, pytest.approx(chance)) for action, _ in for_mean)


def test_a_goal_needs_at_most_seven_open_boxes():
    with pytest.raises(DiceError, match="use plain hint"):
        scorecard_hint((1, 2, 3, 4, 5), open_boxes=[*SEVEN, "twos"], need=100)


@pytest.mark.slow
def test_the_opening_is_estimated_within_its_margin_of_the_published_figures():
    odds = score_odds(joker="free")
    assert not odds.exact
    assert odds.margin < 0.01
    assert odds.median == pytest.approx(248, abs=1)
    chances = [odds.at_least(score) for score in (200, 250, 300, 400)]
    assert chances == pytest.approx([0.8636, 0.4837, 0.1433, 0.0384], abs=odds.margin)
    assert sum(p * p for p in odds.scores.values()) == pytest.approx(0.00677, abs=2e-4)


@pytest.mark.slow
def test_an_estimate_of_the_winner_agrees_with_played_games():
    played = simulate(Table({"Opal": "optimal", "Greg": "greedy"}), 60_000, seed=2)
    odds = win_odds([Standing(), Standing(strategy="greedy")])
    assert odds.wins[0] == pytest.approx(played.players[0].wins / played.games, abs=0.007)
