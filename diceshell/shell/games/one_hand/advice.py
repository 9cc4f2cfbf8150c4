"""The exact answers for one-hand Yahtzee: `odds` and `hint`."""

from diceshell import yahtzee
from diceshell.dice import parse_faces
from diceshell.render.advice import in_ranks, likeliest_endings, percent, short_hint, typed_move
from diceshell.render.games import hand_name, kept_faces
from diceshell.render.layout import Screen, chart, columns, decimals
from diceshell.render.plots import Plot
from diceshell.shell.core.answers import Answer, options_document, prints_answer, sheet_of
from diceshell.shell.core.arguments import Arguments, CommandOption, one_of
from diceshell.shell.core.command import form
from diceshell.shell.core.context import Context
from diceshell.shell.games.five_dice import REROLLS
from diceshell.shell.games.one_hand.hand import NAME, is_open, latest_hand
from diceshell.yahtzee.exact.answers import HandHint, HandOdds
from diceshell.yahtzee.hands import HANDS, Dice, Hand, check_dice, parse_hand

_RANKS = {word: f"rank {hand.value}" for word, hand in HANDS.items()}
_AIM = CommandOption(
    "--for", "one hand: aim for this hand or better", "HAND", one_of(_RANKS), names=HANDS
)


@form(word=NAME, summary="each hand's chance in the one-hand game")
@prints_answer
def odds(context: Context, arguments: Arguments) -> Answer:
    """Compute each hand's chances."""
    arguments.require_words(0, "odds yahtzee takes nothing more")
    hands = yahtzee.hand_odds()
    chart = _odds_text(hands, context.out.screen)
    rows = _odds_rows(hands)
    document = {"hands": rows, "mean_rank": hands.mean_rank}
    return Answer(chart, document, _odds_plot(hands), sheet=sheet_of(rows))


def _hint(context: Context, arguments: Arguments, dice: Dice, rerolls: int) -> Answer:
    """Rank the possible rerolls by the mean rank of the final hand, or by the chance of `--for`.

    Args:
        context: The running shell.
        arguments: The command's arguments. `--for` names a hand to aim for, and `--all` gives a
            table instead of the short hint.
        dice: The current dice.
        rerolls: How many rerolls are left: 1 or 2.
    """
    aim = parse_hand(arguments.value("--for")) if arguments.has("--for") else None
    hint = yahtzee.hand_hint(dice, rerolls=rerolls, aim=aim)
    if arguments.has("--all"):
        text = _hint_table(hint, dice, aim, context.out.screen)
    else:
        text = _hint_text(hint, dice, aim)
    return Answer(text, options_document(hint.options))


@form(when=is_open, title="the hand in play", options=[_AIM])
@prints_answer
def hint_in_play(context: Context, arguments: Arguments) -> Answer:
    """Give a hint for the hand that is being played."""
    rolls = latest_hand(context.state).rolls
    return _hint(context, arguments, rolls.dice, rolls.left)


@form(word=NAME, summary="any dice in the one-hand game", options=[_AIM, REROLLS])
@prints_answer
def hint_anywhere(context: Context, arguments: Arguments) -> Answer:
    """Give a hint for dice that the user types, as in `hint yahtzee 66612`."""
    dice = check_dice(parse_faces(" ".join(arguments.words)))
    return _hint(context, arguments, dice, arguments.number("--rerolls", 1, 2, 2))


def _hint_text(hint: HandHint, dice: Dice, aim: Hand | None) -> str:
    """Return the short hint: the best dice to keep, what others cost, and the likeliest hands."""
    moves = [(typed_move(action, dice), value) for action, value in hint.options]
    value = hint.options[0].value
    hands = {hand_name(hand).lower(): chance for hand, chance in hint.chances.items()}
    why = f"Ends most often in {likeliest_endings(hands)}."
    if aim is None:
        return short_hint(
            moves, f"for a mean rank of {value:.1f} out of {max(Hand):d}", in_ranks, why
        )
    worth = f"with a chance of {percent(value)} for {hand_name(aim).lower()} or better"
    return short_hint(moves, worth, percent, why)


def _hint_table(hint: HandHint, dice: Dice, aim: Hand | None, screen: Screen) -> str:
    """Return the text of `hint --all`: every reroll, and the final hands that the best leads to.

    Args:
        hint: The ranked rerolls, and the chance of each final hand after the best one.
        dice: The current dice, for showing which faces each reroll keeps.
        aim: The hand given with `--for`, or None if the rerolls are ranked by mean rank.
        screen: The space available for the chart.
    """
    measure = "Mean rank" if aim is None else f"{hand_name(aim)} or better"
    moves = [(move, kept_faces(move, dice), decimals(value)) for move, value in hint.options]
    table = columns([("Move", "Keeps", measure), *moves], left=2)
    hands = [(hand_name(hand), decimals(hint.chances[hand])) for hand in HANDS.values()]
    chances = [hint.chances[hand] for hand in HANDS.values()]
    endings = chart([("Final hand", "Chance"), *hands], chances, screen)
    return f"{table}\n{endings}Best: {hint.options[0].action}\n"


def _odds_text(odds: HandOdds, screen: Screen) -> str:
    """Return a chart of each hand's chances: on the first roll, and within three rolls."""
    rows = [("Hand", "First roll", "Or better, in three")]
    rows += [
        (hand_name(hand), decimals(odds.first_roll[hand]), decimals(odds.or_better[hand]))
        for hand in HANDS.values()
    ]
    table = chart(rows, [odds.or_better[hand] for hand in HANDS.values()], screen)
    return f"{table}Mean final rank under best play: {decimals(odds.mean_rank)}\n"


def _odds_rows(odds: HandOdds) -> list[dict[str, object]]:
    """Return each hand's chances, for JSON and CSV."""
    return [
        {"hand": hand.word, "first_roll": odds.first_roll[hand], "or_better": odds.or_better[hand]}
        for hand in HANDS.values()
    ]


def _odds_plot(odds: HandOdds) -> Plot:
    """Return a plot of each hand's chances."""
    series = {
        "On the first roll": list(odds.first_roll.values()),
        "This or better in three rolls": list(odds.or_better.values()),
    }
    return Plot("One-hand Yahtzee", "Hand", "Chance", [hand_name(hand) for hand in Hand], series)
