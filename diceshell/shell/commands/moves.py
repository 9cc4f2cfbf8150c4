"""The moves that several games share, and the commands `yahtzee` and `play` that start games."""

from collections import Counter
from collections.abc import Sequence

from diceshell.common.errors import DiceError, join_words
from diceshell.shell.core.arguments import Arguments, Choices
from diceshell.shell.core.command import command
from diceshell.shell.core.context import Context
from diceshell.shell.core.session import Move
from diceshell.shell.core.state import State
from diceshell.shell.games.five_dice import (
    example_rerolls,
    letters_not_kept,
    named_letters,
)
from diceshell.shell.games.gutsy import commands as gutsy
from diceshell.shell.games.one_hand import commands as one_hand
from diceshell.shell.games.one_hand.hand import is_open, latest_hand
from diceshell.shell.games.scorecard import commands as scorecard
from diceshell.shell.games.scorecard import correcting
from diceshell.shell.games.scorecard.session import NAME as SCORECARD
from diceshell.shell.tables import going_back, stepwise
from diceshell.yahtzee.hands import LETTERS, Dice


@command(
    name="yahtzee",
    group="First steps",
    syntax="[full [NAME...]]",
    summary="deal one hand of Yahtzee, or with yahtzee full, a whole game",
    details="One hand leaves the table alone; answer it with reroll. yahtzee full replaces the "
    "table with a scorecard game for you, or for the people that you name.",
    example="yahtzee full Amy --vs easy",
    max_words=None,
    forms=[scorecard.full_game],
    form_noun="form of yahtzee",
)
def yahtzee(context: Context, arguments: Arguments) -> None:
    """Deal one hand, or score the Yahtzee box if that is what the word means in this position."""
    if arguments.has("--vs"):
        raise DiceError("one hand has no opponent; yahtzee full --vs greedy starts a game with one")
    arguments.allow_only([], "the one-hand game")
    if context.state.is_playing(SCORECARD):
        if scorecard.means_yahtzee_box(context):
            stepwise.human_move(context, Move("yahtzee"))
            return
        context.out.note(
            "This deals a separate hand. Your scorecard game waits: "
            "reroll; reroll ends the hand and takes you back."
        )
    one_hand.deal(context)


def _dice_to_choose_from(state: State) -> Dice:
    """Return the five dice that a human is choosing from in either Yahtzee game, or ()."""
    if is_open(state):
        return latest_hand(state).rolls.dice
    game = scorecard.awaited_game(state)
    return game.rolls.dice if game else ()


def _require_dice(context: Context, purpose: str) -> Dice:
    """Return the five dice, or raise DiceError. `purpose` completes "there are no dice to ..."."""
    dice = _dice_to_choose_from(context.state)
    if not dice:
        if context.state.is_playing(SCORECARD):
            context.session.check_awaits_human()
        raise DiceError(f"there are no dice to {purpose}; yahtzee deals some")
    return dice


def _roll_again(context: Context, letters: str) -> None:
    """Reroll the dice with these letters, in the open hand if there is one, or at the table."""
    if is_open(context.state):
        one_hand.roll_again(context, letters)
    else:
        scorecard.roll_again(context, letters)


def _letter_choices(context: Context, words: Sequence[str]) -> Choices:
    """Complete the letters of the dice that have not been typed yet."""
    named = "".join(words).lower()
    pairs = zip(LETTERS, _dice_to_choose_from(context.state), strict=False)
    return {letter: f"shows {die}" for letter, die in pairs if letter not in named}


@command(
    name="reroll",
    group="First steps",
    syntax="[LETTERS]",
    summary="roll some of the five dice again",
    details="The letters alone work too. In the one-hand game, reroll with no letters keeps all "
    "five and uses up a roll.",
    example="reroll ace",
    max_words=None,
    completer=_letter_choices,
    is_move=True,
)
def reroll(context: Context, arguments: Arguments) -> None:
    """Reroll the dice that the arguments name."""
    dice = _require_dice(context, "roll again")
    letters = named_letters(dice, arguments.words)
    # Keeping all five is how one hand is ended. In the scorecard game it only wastes a roll.
    if not letters and scorecard.may_reroll(context.state):
        raise DiceError(
            f"say which dice, as in {join_words(example_rerolls(dice))}; "
            "keep all uses up a roll without changing them"
        )
    _roll_again(context, letters)


def _keep_choices(context: Context, words: Sequence[str]) -> Choices:
    """Complete each group of equal faces, the largest first: `666`, `1` and `2` for 66612."""
    groups = Counter(_dice_to_choose_from(context.state)).most_common()
    offers = {str(face) * count: f"keep the {face}s" for face, count in groups}
    return {faces: meaning for faces, meaning in offers.items() if faces not in words}


@command(
    name="keep",
    group="Playing the computer",
    syntax="FACES",
    summary="keep these faces, and roll the other dice again",
    details="Letters work too, and so do all and none. keep fives, or keep 5s, keeps every 5.",
    example="keep 666",
    max_words=None,
    completer=_keep_choices,
    is_move=True,
)
def keep(context: Context, arguments: Arguments) -> None:
    """Keep the dice that the arguments name, and reroll the others."""
    dice = _require_dice(context, "keep")
    _roll_again(context, letters_not_kept(dice, " ".join(arguments.words).lower()))


@command(
    name="roll",
    group="More for players",
    syntax="[LETTERS]",
    summary="throw again, in any game",
    details="In Gutsy it is throw. In Yahtzee it rolls the dice that you name, or else all five.",
    example="roll",
    max_words=None,
    completer=_letter_choices,
)
def roll(context: Context, arguments: Arguments) -> None:
    """Throw whatever dice the game in play has."""
    state = context.state
    if not state.games_in_play:
        raise DiceError("there is nothing to roll yet; gutsy or yahtzee starts a game")
    name = state.games_in_play[0]
    if state.table_plays(name) and not state.awaits_human(name):
        arguments.require_words(0, "the game is waiting for dice, and roll alone asks for them")
        stepwise.carry_on(context)
    else:
        context.catalog.games[name].roll(context, arguments)


@command(
    name="fix",
    group="More for players",
    syntax="[NAME BOX] FACES | POINTS",
    summary="correct the real dice or the points that you typed",
    details="Type the last line as it should have been. If the turn was already scored or held, it "
    "is scored in the same box, or held, again.\n\n"
    "In the scorecard game, fix Amy sixes 66612 gives an earlier turn other final dice, and "
    "fix Amy sixes 18 other points. The rest of the game stays as it is. To move that turn to "
    "another box, type fix Amy sixes 66612 chance, or fix Amy sixes chance 21.",
    example="fix 26345",
    max_words=None,
    forms=[one_hand.fix, correcting.fix, gutsy.fix],
)
def fix(context: Context, arguments: Arguments) -> None:
    """Correct the line of real dice that was typed last at the table."""
    going_back.fix_last_line(context, " ".join(arguments.words))


@command(
    name="undo",
    group="More for players",
    summary="take back the last human move",
    details="Repeat it to go back as far as the start of that game. The same move then brings "
    "the same dice.",
    example="undo",
    forms=[one_hand.undo],
)
def undo(context: Context, arguments: Arguments) -> None:
    """Take back the last human move at the table."""
    going_back.undo_move(context)


@command(
    name="play",
    group="More for players",
    syntax="GAME",
    summary="play gutsy or yahtzee as questions and answers",
    details="Ctrl-C leaves the dialogue. The table of play gutsy becomes the current one.",
    example="play gutsy",
    max_words=1,
    forms=[gutsy.play, one_hand.play],
    form_noun="dialogue",
)
def play(context: Context, arguments: Arguments) -> None:
    """Raise an error, because no game was named."""
    raise DiceError("too few words; type play gutsy or play yahtzee")
