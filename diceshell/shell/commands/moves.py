"""A human's moves in any game: reroll, score, card, throw, hold and undo."""

from collections.abc import Sequence

from diceshell.common.errors import DiceError
from diceshell.render import scorecard as text
from diceshell.shell.command import JSON, Call, Choices, Command
from diceshell.shell.commands import one_hand
from diceshell.shell.context import Context
from diceshell.shell.tables import stepwise
from diceshell.shell.tables.gutsy import GutsySitting
from diceshell.shell.tables.scorecard import ScorecardSitting
from diceshell.yahtzee.boxes import parse_box
from diceshell.yahtzee.hands import LETTERS, Dice, parse_letters


def gutsy_table(context: Context, command: str) -> GutsySitting:
    """Return the current table, which must play Gutsy."""
    if not isinstance(context.state.sitting, GutsySitting):
        raise DiceError(f"{command} needs a Gutsy table; type new gutsy, then addplayer")
    return context.state.sitting


def scorecard_table(context: Context, command: str) -> ScorecardSitting:
    """Return the current table, which must play the scorecard game."""
    if not isinstance(context.state.sitting, ScorecardSitting):
        raise DiceError(f"{command} needs a scorecard game; yahtzee full starts one")
    return context.state.sitting


def _reroll(context: Context, call: Call) -> None:
    """Roll some dice again, in the open hand or else in the scorecard game."""
    letters, sitting = parse_letters(" ".join(call.words)), context.state.sitting
    if hand := context.state.open_hand:
        one_hand.reroll(context, hand, letters)
        one_hand.invite(context)
    elif isinstance(sitting, ScorecardSitting) and sitting.game:
        if not stepwise.awaited_game(sitting).rolls.left:
            raise DiceError(
                "no roll is left in this turn; type score BOX, or card to see the boxes"
            )
        stepwise.human_move(context, sitting, lambda game, draw: sitting.roll(game, letters, draw))
    else:
        raise DiceError("there are no dice to roll again; yahtzee deals some")


def _dice_in_play(context: Context) -> Dice:
    """Return the dice that `reroll` would act on, if any."""
    if hand := context.state.open_hand:
        return hand.rolls.dice
    sitting = context.state.sitting
    if isinstance(sitting, ScorecardSitting) and sitting.game and sitting.has_dice:
        return sitting.game.rolls.dice
    return ()


def _letters(context: Context, words: Sequence[str]) -> Choices:
    """Offer the dice that are not named yet."""
    named = "".join(words).lower()
    dice = zip(LETTERS, _dice_in_play(context), strict=False)
    return {letter: f"shows {die}" for letter, die in dice if letter not in named}


def _score(context: Context, call: Call) -> None:
    """End a scorecard turn."""
    sitting = scorecard_table(context, "score")
    if not call.words:
        raise DiceError("name a box, as in score chance; card shows what each would score")
    box = parse_box(" ".join(call.words))
    stepwise.human_move(context, sitting, lambda game, draw: game.score(box))


def _legal_boxes(context: Context, words: Sequence[str]) -> Choices:
    """Offer the boxes that may be scored now, with their points."""
    sitting = context.state.sitting
    if words or not isinstance(sitting, ScorecardSitting) or sitting.game is None:
        return {}
    return {score.box: f"scores {text.score_text(score)}" for score in sitting.game.scores}


def _card(context: Context, call: Call) -> None:
    """Show the scorecards of the current game, or of the last."""
    sitting = scorecard_table(context, "card")
    sitting.check_seated()
    game = sitting.game or sitting.finished or sitting.new_game()
    if call.has("--json"):
        context.out.write_json(text.cards_json(game))
    else:
        context.out.write(text.cards_text(game, context.state.settings.style))


def _throw(context: Context, call: Call) -> None:
    """Throw the die again."""
    sitting = gutsy_table(context, "throw")
    stepwise.human_move(context, sitting, sitting.throw)


def _hold(context: Context, call: Call) -> None:
    """Bank the turn."""
    stepwise.human_move(context, gutsy_table(context, "hold"), lambda game, draw: game.hold())


def _undo(context: Context, call: Call) -> None:
    """Take back the last human move, in whichever game it was made."""
    if context.state.hand:
        one_hand.undo(context, context.state.hand)
    else:
        stepwise.undo_move(context)


COMMANDS = (
    Command(
        "reroll",
        "[LETTERS]",
        "roll some of the five dice again",
        "reroll ace",
        _reroll,
        most=None,
        offer=_letters,
        details="The letters alone work too. With none, it keeps all five and uses up a roll.",
    ),
    Command(
        "score",
        "BOX",
        "scorecard: end the turn by filling a box",
        "score full house",
        _score,
        most=None,
        offer=_legal_boxes,
        details="The start of a box's name is enough, and usual names such as aces, 3k or fh work.",
    ),
    Command(
        "card",
        "",
        "scorecard: show the cards",
        "card",
        _card,
        options=(JSON,),
        details="A number in brackets is what that box would score now.",
    ),
    Command("throw", "", "Gutsy: throw the die again", "throw", _throw),
    Command("hold", "", "Gutsy: stop and bank the turn", "hold", _hold),
    Command(
        "undo",
        "",
        "take back the last human move",
        "undo",
        _undo,
        details="Repeat it to go back as far as the start of that game. The same move then brings "
        "the same dice.",
    ),
)
