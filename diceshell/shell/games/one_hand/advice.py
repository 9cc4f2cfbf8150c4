"""The commands that give exact answers about one-hand Yahtzee."""

from diceshell import yahtzee
from diceshell.dice import parse_faces
from diceshell.shell.core.answers import Answer, options_document, prints_answer
from diceshell.shell.core.arguments import Arguments, CommandOption, one_of
from diceshell.shell.core.command import form
from diceshell.shell.core.context import Context
from diceshell.shell.games.five_dice import REROLLS
from diceshell.shell.games.one_hand import advice_text as text
from diceshell.shell.games.one_hand.session import NAME, is_open
from diceshell.yahtzee.hands import HANDS, Dice, check_dice, parse_hand

_RANKS = {word: f"rank {hand.value}" for word, hand in HANDS.items()}
_AIM = CommandOption(
    "--for", "one hand: aim for this hand or better", "HAND", one_of(_RANKS), names=HANDS
)


@form(of="odds", word=NAME, summary="each hand's chance in the one-hand game")
@prints_answer
def odds(context: Context, arguments: Arguments) -> Answer:
    """Compute each hand's chances."""
    arguments.require_words(0, "odds yahtzee takes nothing more")
    hands = yahtzee.hand_odds()
    chart = text.odds_text(hands, context.out.screen)
    return Answer(chart, text.odds_json(hands), text.odds_plot(hands))


def _hint(context: Context, arguments: Arguments, dice: Dice, rerolls: int) -> Answer:
    """Rank the rerolls of these dice."""
    aim = parse_hand(arguments.value("--for")) if arguments.has("--for") else None
    hint = yahtzee.hand_hint(dice, rerolls=rerolls, aim=aim)
    return Answer(
        text.hint_text(hint, dice, aim, context.screen(arguments)), options_document(hint.options)
    )


@form(of="hint", when=is_open, title="the hand in play", options=[_AIM])
@prints_answer
def hint_in_play(context: Context, arguments: Arguments) -> Answer:
    """Advise on the open hand."""
    rolls = context.state.side_game.rolls
    return _hint(context, arguments, rolls.dice, rolls.left)


@form(of="hint", word=NAME, summary="any dice in the one-hand game", options=[_AIM, REROLLS])
@prints_answer
def hint_anywhere(context: Context, arguments: Arguments) -> Answer:
    """Advise on any dice."""
    dice = check_dice(parse_faces(" ".join(arguments.words)))
    return _hint(context, arguments, dice, arguments.number("--rerolls", 1, 2, 2))
