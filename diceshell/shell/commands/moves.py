"""The moves that games share, and the commands that start a game of either Yahtzee."""

from collections import Counter
from collections.abc import Sequence

from diceshell.common.errors import DiceError
from diceshell.dice import parse_faces
from diceshell.render.layout import digits
from diceshell.shell.core.arguments import Arguments, Choices
from diceshell.shell.core.command import command
from diceshell.shell.core.context import Context
from diceshell.shell.core.session import Move
from diceshell.shell.core.state import State
from diceshell.shell.games import one_hand
from diceshell.shell.games.five_dice import is_letters
from diceshell.shell.games.gutsy import commands as gutsy
from diceshell.shell.games.gutsy.session import NAME as GUTSY
from diceshell.shell.games.scorecard import commands as scorecard
from diceshell.shell.games.scorecard.session import NAME as SCORECARD
from diceshell.shell.tables import stepwise
from diceshell.yahtzee.hands import LETTERS, Dice, parse_letters


@command(
    name="yahtzee",
    group="Playing",
    syntax="[full [NAME...]]",
    summary="deal one hand of Yahtzee, or start the full game",
    details="One hand leaves the table alone; answer it with reroll. yahtzee full replaces the "
    "table with a scorecard game for you, or for the people that you name.",
    example="yahtzee full Amy --vs greedy",
    max_words=None,
    forms=[scorecard.full_game],
    form_noun="form of yahtzee",
)
def yahtzee(context: Context, arguments: Arguments) -> None:
    """Deal a hand, unless five alike in a scorecard game show that the box is meant."""
    if arguments.has("--vs"):
        raise DiceError("one hand has no opponent; yahtzee full --vs greedy starts a game with one")
    arguments.allow_only([], "the one-hand game")
    if context.state.is_playing(SCORECARD):
        game = scorecard.awaited_game(context.state)
        offers = {score.box: score.points for score in game.scores} if game else {}
        if offers.get("yahtzee"):
            stepwise.human_move(context, Move("yahtzee"))
            return
        to_fill = "score yahtzee fills that box with 0, and " if "yahtzee" in offers else ""
        context.out.tip(
            f"This deals a separate hand. Your scorecard game waits: {to_fill}"
            "reroll; reroll ends the hand and takes you back."
        )
    one_hand.deal(context)


def _dice_to_choose_from(state: State) -> Dice:
    """Return the five dice that a human may now choose among, in either game; or none."""
    if one_hand.is_open(state):
        return one_hand.latest_hand(state).rolls.dice
    game = scorecard.awaited_game(state)
    return game.rolls.dice if game else ()


def _require_dice(context: Context, purpose: str) -> Dice:
    """Return the five dice, or say why there are none."""
    dice = _dice_to_choose_from(context.state)
    if not dice:
        if context.state.is_playing(SCORECARD):
            context.session.check_awaits_human()
        raise DiceError(f"there are no dice to {purpose}; yahtzee deals some")
    return dice


def _roll_again(context: Context, letters: str) -> None:
    """Roll these of the five dice again. An open hand comes before the table's game."""
    if one_hand.is_open(context.state):
        one_hand.roll_again(context, letters)
    else:
        scorecard.roll_again(context, letters)


def _letter_choices(context: Context, words: Sequence[str]) -> Choices:
    """Offer the dice that are not named yet."""
    named = "".join(words).lower()
    pairs = zip(LETTERS, _dice_to_choose_from(context.state), strict=False)
    return {letter: f"shows {die}" for letter, die in pairs if letter not in named}


@command(
    name="reroll",
    group="Playing",
    syntax="[LETTERS]",
    summary="roll some of the five dice again",
    details="The letters alone work too. With none, it keeps all five and uses up a roll.",
    example="reroll ace",
    max_words=None,
    completer=_letter_choices,
)
def reroll(context: Context, arguments: Arguments) -> None:
    """Roll some dice again."""
    _require_dice(context, "roll again")
    _roll_again(context, parse_letters(" ".join(arguments.words)))


def _keep_choices(context: Context, words: Sequence[str]) -> Choices:
    """Offer each group of like faces, the largest first."""
    groups = Counter(_dice_to_choose_from(context.state)).most_common()
    offers = {str(face) * count: f"keep the {face}s" for face, count in groups}
    return {faces: meaning for faces, meaning in offers.items() if faces not in words}


def _letters_not_kept(dice: Dice, text: str) -> str:
    """Return the dice to roll again, given the faces or the letters to keep."""
    if not text:
        raise DiceError("name the faces to keep, as in keep 66; roll throws all five again")
    if text in ("all", "none"):
        return LETTERS if text == "none" else ""
    if is_letters(text):
        return "".join(letter for letter in LETTERS if letter not in parse_letters(text))
    still_to_keep = Counter(parse_faces(text))
    if not still_to_keep <= Counter(dice):
        raise DiceError(f"the dice are {digits(dice)}, so you cannot keep {text[:20]}")
    rolled = ""
    for letter, die in zip(LETTERS, dice, strict=True):
        if still_to_keep[die]:
            still_to_keep[die] -= 1
        else:
            rolled += letter
    return rolled


@command(
    name="keep",
    group="Playing",
    syntax="FACES",
    summary="keep these faces, and roll the other dice again",
    details="Letters work too, and so do all and none.",
    example="keep 666",
    max_words=None,
    completer=_keep_choices,
)
def keep(context: Context, arguments: Arguments) -> None:
    """Roll the other dice again."""
    dice = _require_dice(context, "keep")
    _roll_again(context, _letters_not_kept(dice, " ".join(arguments.words).lower()))


@command(
    name="roll",
    group="Playing",
    syntax="[LETTERS]",
    summary="throw again, in any game",
    details="In Gutsy it is throw. In Yahtzee it rolls the dice that you name, or else all five.",
    example="roll",
    max_words=None,
    completer=_letter_choices,
)
def roll(context: Context, arguments: Arguments) -> None:
    """Throw whatever dice the game in play has."""
    if _dice_to_choose_from(context.state):
        _roll_again(context, parse_letters(" ".join(arguments.words)) or LETTERS)
    elif context.state.awaits_human(GUTSY):
        arguments.require_words(0, "Gutsy has only one die, so type just roll")
        gutsy.throw.handler(context, arguments)
    elif context.state.games_in_play:
        arguments.require_words(0, "the game is waiting for dice, and roll alone asks for them")
        stepwise.carry_on(context)
    else:
        raise DiceError("there is nothing to roll yet; gutsy or yahtzee starts a game")


@command(
    name="fix",
    group="Playing",
    syntax="FACES",
    summary="correct the faces of real dice that you typed last",
    details="Type the line as it should have been. If the turn was already scored or held, it is "
    "scored in the same box, or held, again.",
    example="fix 26345",
    max_words=None,
    forms=[one_hand.fix],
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
    forms=[one_hand.undo],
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
    forms=[gutsy.play, one_hand.play],
    form_noun="dialogue",
)
def play(context: Context, arguments: Arguments) -> None:
    """Refuse, since no game was named."""
    raise DiceError("too few words; type play gutsy or play yahtzee")
