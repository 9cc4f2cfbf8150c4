"""Corrects the real dice of an earlier turn: `fix Amy sixes 66612`."""

from collections.abc import Sequence

from diceshell.common.errors import DiceError, quoted
from diceshell.common.names import name_key
from diceshell.dice import parse_faces
from diceshell.render.layout import digits
from diceshell.shell.core.context import Context
from diceshell.shell.games.scorecard.session import ScorecardSession
from diceshell.shell.games.scorecard.text import score_text
from diceshell.shell.tables import stepwise
from diceshell.shell.tables.seating import require_session
from diceshell.shell.tables.throwing import split_faces
from diceshell.yahtzee.boxes import box_named, parse_box
from diceshell.yahtzee.game import GameInProgress, Turn
from diceshell.yahtzee.hands import check_dice


def _seat_and_rest(names: Sequence[str], words: list[str]) -> tuple[int, list[str]]:
    """Return the seat whose name the words start with, and the words after that name."""
    keys = [name_key(name) for name in names]
    for length in range(len(words), 0, -1):
        key = name_key(" ".join(words[:length]))
        if key in keys:
            return keys.index(key), words[length:]
    raise DiceError(
        f"{quoted(words[0])} is no player; type a name, a box and the faces, "
        f"as in fix {names[0]} sixes 66612"
    )


def _box_and_rest(name: str, words: list[str]) -> tuple[str, list[str]]:
    """Return the box whose name the words start with, and the words after that name."""
    for length in range(len(words) - 1, 0, -1):
        if box := box_named(" ".join(words[:length])):
            return box, words[length:]
    raise DiceError(f"type the box and then the faces, as in fix {name} sixes 66612")


def _played_again(game: GameInProgress, turns: Sequence[Turn]) -> list[GameInProgress]:
    """Return the game at the start and after each move, with `turns` in place of its own."""
    moves = [move for turn in turns for move in (*turn.rolls.moves(), turn.score.box)]
    positions = [GameInProgress.start(game.table)]
    for move in [*moves, *game.rolls.moves()]:
        before = positions[-1]
        try:
            positions.append(before.after(move))
        except DiceError as error:
            name = game.table.names[before.seat]
            raise DiceError(
                f"then {name} could not score {digits(before.rolls.dice)} as {move} "
                f"in round {before.round}: {error}"
            ) from None
    return positions


def fix_turn(context: Context, words: list[str]) -> None:
    """Give the turn that filled a player's box other final dice, and perhaps another box."""
    advice = "only a scorecard turn can be named; fix FACES corrects the faces typed last"
    session = require_session(context, ScorecardSession, advice)
    session.check_seated()
    if context.state.settings.dice != "manual":
        raise DiceError("fix corrects real dice, and the shell is throwing these; see help undo")
    if not session.game and not session.undo:
        raise DiceError("there is no game to correct that is in progress, or that a human played")
    game = session.latest_game
    seat, words = _seat_and_rest(game.table.names, words)
    name = game.table.names[seat]
    box, words = _box_and_rest(name, words)
    faces, other_box = split_faces(" ".join(words))
    dice = check_dice(parse_faces(faces))
    turns = list(game.turns)
    filled = [(turn.seat, turn.score.box) for turn in turns]
    if (seat, box) not in filled:
        raise DiceError(f"{name} has not filled {box} in this game; card shows the boxes")
    number = filled.index((seat, box))
    old = turns[number]
    score = old.score._replace(box=parse_box(other_box) if other_box else box)
    turns[number] = old._replace(rolls=old.rolls.ending_with(dice), score=score)
    positions = _played_again(game, turns)
    corrected = positions[-1]
    new = corrected.turns[number]
    context.out.note(
        f"Corrected round {number // len(game.cards) + 1} for {name}: {digits(new.rolls.dice)}, "
        f"{new.score.box} {score_text(new.score)}, in place of {digits(old.rolls.dice)}, "
        f"{box} {score_text(old.score)}. Total {corrected.totals[seat]}."
    )
    stepwise.replace_game(context, positions)
