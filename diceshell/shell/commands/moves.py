"""The moves that games share. Each game adds its own forms to them."""

from diceshell.common.errors import DiceError
from diceshell.shell.core.arguments import Arguments
from diceshell.shell.core.command import command
from diceshell.shell.core.context import Context
from diceshell.shell.tables import stepwise


@command(
    name="reroll",
    group="Playing",
    syntax="[LETTERS]",
    summary="roll some of the five dice again",
    details="The letters alone work too. With none, it keeps all five and uses up a roll.",
    example="reroll ace",
    max_words=None,
)
def reroll(context: Context, arguments: Arguments) -> None:
    """Refuse, since no game with lettered dice is in play."""
    raise DiceError("there are no dice to roll again; yahtzee deals some")


@command(
    name="keep",
    group="Playing",
    syntax="FACES",
    summary="keep these faces, and roll the other dice again",
    details="Letters work too, and so do all and none.",
    example="keep 666",
    max_words=None,
)
def keep(context: Context, arguments: Arguments) -> None:
    """Refuse, since no game with lettered dice is in play."""
    raise DiceError("there are no dice to keep; yahtzee deals some")


@command(
    name="roll",
    group="Playing",
    syntax="[LETTERS]",
    summary="throw again, in any game",
    details="In Gutsy it is throw. In Yahtzee it rolls the dice that you name, or else all five.",
    example="roll",
    max_words=None,
)
def roll(context: Context, arguments: Arguments) -> None:
    """Ask for the real dice that a game is waiting for."""
    if not context.state.games_in_play:
        raise DiceError("there is nothing to roll yet; gutsy or yahtzee starts a game")
    arguments.require_words(0, "the game is waiting for dice, and roll alone asks for them")
    stepwise.prepare(context)
    stepwise.play_on(context)


@command(
    name="fix",
    group="Playing",
    syntax="FACES",
    summary="correct the faces of real dice that you typed last",
    details="Type the line as it should have been. If the turn was already scored or held, it is "
    "scored in the same box, or held, again.",
    example="fix 26345",
    max_words=None,
)
def fix(context: Context, arguments: Arguments) -> None:
    """Correct the faces typed last at the table."""
    stepwise.fix_faces(context, " ".join(arguments.words))


@command(
    name="undo",
    group="Playing",
    summary="take back the last human move",
    details="Repeat it to go back as far as the start of that game. The same move then brings "
    "the same dice.",
    example="undo",
)
def undo(context: Context, arguments: Arguments) -> None:
    """Take back the last human move at the table."""
    stepwise.undo_move(context)


@command(
    name="play",
    group="Playing",
    syntax="GAME",
    summary="play gutsy or yahtzee as questions and answers",
    details="Ctrl-C leaves the dialogue. The table of play gutsy becomes the current one.",
    example="play gutsy",
    max_words=1,
    form_noun="dialogue",
)
def play(context: Context, arguments: Arguments) -> None:
    """Refuse, since no game was named."""
    raise DiceError("too few words; type play gutsy or play yahtzee")
