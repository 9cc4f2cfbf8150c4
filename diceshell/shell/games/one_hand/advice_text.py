"""One-hand Yahtzee's exact answers as text, JSON and plots."""

from diceshell.render.fitting import ranking
from diceshell.render.games import hand_name, kept_faces
from diceshell.render.layout import Screen, chart, decimals
from diceshell.render.plots import Plot
from diceshell.yahtzee.exact.answers import HandHint, HandOdds
from diceshell.yahtzee.hands import HANDS, Dice, Hand

_ROWS_FOR_CHART = 15


def hint_text(hint: HandHint, dice: Dice, aim: Hand | None, screen: Screen) -> str:
    """Write the ranked rerolls and, if there is room, where the best one leads."""
    measure = "Mean rank" if aim is None else f"{hand_name(aim)} or better"
    moves = [(move, kept_faces(move, dice), decimals(value)) for move, value in hint.options]
    hands = [(hand_name(hand), decimals(hint.chances[hand])) for hand in HANDS.values()]
    chances = [hint.chances[hand] for hand in HANDS.values()]
    ending = f"Best: {hint.options[0].action}\n"
    if screen.height is None or screen.height >= _ROWS_FOR_CHART:
        ending = f"\n{chart([('Final hand', 'Chance'), *hands], chances, screen)}{ending}"
    rows = [("Move", "Keeps", measure), *moves]
    return ranking(rows, screen, ending.count("\n"), left=2, spare_columns=[1]) + ending


def odds_text(odds: HandOdds, screen: Screen) -> str:
    """Write each hand's chances."""
    rows = [("Hand", "First roll", "Or better, in three")]
    rows += [
        (hand_name(hand), decimals(odds.first_roll[hand]), decimals(odds.or_better[hand]))
        for hand in HANDS.values()
    ]
    table = chart(rows, [odds.or_better[hand] for hand in HANDS.values()], screen)
    return f"{table}Mean final rank under best play: {decimals(odds.mean_rank)}\n"


def odds_json(odds: HandOdds) -> dict[str, object]:
    """Return each hand's chances as a JSON document."""
    hands = [
        {"hand": hand.word, "first_roll": odds.first_roll[hand], "or_better": odds.or_better[hand]}
        for hand in HANDS.values()
    ]
    return {"hands": hands, "mean_rank": odds.mean_rank}


def odds_plot(odds: HandOdds) -> Plot:
    """Picture the chances of the one-hand game."""
    series = {
        "On the first roll": list(odds.first_roll.values()),
        "This or better in three rolls": list(odds.or_better.values()),
    }
    return Plot("One-hand Yahtzee", "Hand", "Chance", [hand_name(hand) for hand in Hand], series)
