"""The one-hand Yahtzee game as text."""

from collections.abc import Sequence

from diceshell.common.numbers import counted
from diceshell.render.layout import Screen, chart, columns, decimals
from diceshell.yahtzee.advice import HandHint, HandOdds
from diceshell.yahtzee.hands import LETTERS, Dice, Hand, best_hand, kept_dice

WELCOME = "WELCOME TO Yahtzee!\n"
QUESTION = "Which to roll again?"
GAME_OVER = "GAME OVER\n"

_RANKED = tuple(reversed(Hand))


def hand_name(hand: Hand) -> str:
    """Write a hand as `Full house`."""
    return hand.word.replace("-", " ").capitalize()


def hand_line(hand: Hand) -> str:
    """Write a hand as the game announces it."""
    return hand_name(hand) + ("!" if hand in (Hand.YAHTZEE, Hand.NOTHING) else ".")


def dice_text(dice: Dice) -> str:
    """Write five lettered dice."""
    lines = (f"  ({letter}) {die}\n" for letter, die in zip(LETTERS, dice, strict=True))
    return f"Dice:\n{''.join(lines)}"


def roll_text(dice: Dice) -> str:
    """Write the dice and the best hand in them."""
    return f"{dice_text(dice)}{hand_line(best_hand(dice))}\n"


def kept_faces(action: str, dice: Dice) -> str:
    """Write the faces that a `reroll ...` action leaves on the table."""
    kept = kept_dice(dice, action.removeprefix("reroll"))
    return " ".join(map(str, kept)) or "none"


def hint_text(hint: HandHint, dice: Dice, aim: Hand | None, screen: Screen) -> str:
    """Write the ranked rerolls, and where the best one leads."""
    measure = "Mean rank" if aim is None else f"{hand_name(aim)} or better"
    moves = [(move, kept_faces(move, dice), decimals(value)) for move, value in hint.options]
    hands = [(hand_name(hand), decimals(hint.chances[hand])) for hand in _RANKED]
    chances = [hint.chances[hand] for hand in _RANKED]
    return (
        f"{columns([('Move', 'Keeps', measure), *moves], left=2)}\n"
        f"{chart([('Final hand', 'Chance'), *hands], chances, screen)}"
        f"Best: {hint.options[0].action}\n"
    )


def odds_text(odds: HandOdds, screen: Screen) -> str:
    """Write each hand's chances."""
    rows = [("Hand", "First roll", "Or better, in three")]
    rows += [
        (hand_name(hand), decimals(odds.first_roll[hand]), decimals(odds.or_better[hand]))
        for hand in _RANKED
    ]
    table = chart(rows, [odds.or_better[hand] for hand in _RANKED], screen)
    return f"{table}Mean final rank under best play: {decimals(odds.mean_rank)}\n"


def statistics_text(counts: Sequence[int], screen: Screen) -> str:
    """Write how often each final hand came."""
    games = sum(counts)
    rows: list[Sequence[object]] = [("Hand", "Times", "Share")]
    rows += [(hand_name(hand), counts[hand], decimals(counts[hand] / games)) for hand in _RANKED]
    table = chart(rows, [counts[hand] for hand in _RANKED], screen)
    return f"Final hands of {counted(games, 'game')}\n{table}"


def odds_json(odds: HandOdds) -> dict[str, object]:
    """Return each hand's chances as a JSON document."""
    hands = [
        {"hand": hand.word, "first_roll": odds.first_roll[hand], "or_better": odds.or_better[hand]}
        for hand in _RANKED
    ]
    return {"hands": hands, "mean_rank": odds.mean_rank}
