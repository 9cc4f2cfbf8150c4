"""The command `fix` in the scorecard game, which corrects real dice that were typed wrongly.

`fix 26345` corrects the line that was typed last. `fix Amy sixes 66612` and `fix Amy sixes 18`
correct the earlier turn in which Amy filled that box. The whole game is then replayed, so that
bonuses and totals are recalculated and every later turn is checked again.
"""

from collections.abc import Iterable

from diceshell.common.errors import DiceError, quoted
from diceshell.common.names import split_off_name
from diceshell.dice import parse_faces
from diceshell.render.layout import digits
from diceshell.shell.core.arguments import Arguments
from diceshell.shell.core.command import form
from diceshell.shell.core.context import Context
from diceshell.shell.core.words import as_typed
from diceshell.shell.games.scorecard.real_dice import (
    Call,
    parse_call,
    points_called,
    with_box_marked,
)
from diceshell.shell.games.scorecard.session import NAME, ScorecardSession, current_session
from diceshell.shell.games.scorecard.text import score_text
from diceshell.shell.tables import going_back
from diceshell.shell.tables.throwing import split_faces
from diceshell.yahtzee.boxes import box_named, parse_box
from diceshell.yahtzee.game import GameInProgress, Turn
from diceshell.yahtzee.hands import LETTERS, check_dice
from diceshell.yahtzee.rolls import Rolls
from diceshell.yahtzee.table import Table


def _box_and_rest(name: str, words: list[str]) -> tuple[str, list[str]]:
    """Split a box's name off the start of `words`, and return the box and the other words.

    `["full", "house", "25"]` gives `("full-house", ["25"])`. At least one word must be left. `name`
    is the player's name, which is only used in the error message.
    """
    for length in range(len(words) - 1, 0, -1):
        if box := box_named(" ".join(words[:length])):
            return box, words[length:]
    raise DiceError(
        f"type the box and then the faces or the points, as in fix {as_typed(name)} sixes 66612"
    )


def _positions(table: Table, moves: Iterable[str]) -> list[GameInProgress]:
    """Replay `moves`, and return the game at the start and after each move.

    If a move is illegal, the DiceError names its player and round.
    """
    positions = [GameInProgress.start(table)]
    for move in moves:
        before = positions[-1]
        try:
            positions.append(before.after(move))
        except DiceError as error:
            what = move.replace(":", " ")
            if before.rolls.made:
                what = f"{digits(before.rolls.dice)} as {move}"
            raise DiceError(
                f"then {table.names[before.seat]} could not score {what} "
                f"in round {before.round}: {error}"
            ) from None
    return positions


def _corrected_turn(old: Turn, line: str) -> Turn:
    """Return the turn `old` with the correction that was typed after `fix NAME BOX`.

    `line` has one of four forms:

        66612           new final dice, in the same box
        66612 chance    new final dice, in another box
        18              new points with no dice, in the same box
        chance 21       new points with no dice, in another box

    Points for new dice, and all bonuses, are worked out when the game is replayed.
    """
    box = old.score.box
    call = Call(box, line) if line.isdigit() and len(line) <= 2 else parse_call(line)
    if call:
        score = old.score._replace(box=call.box, points=points_called(call))
        return old._replace(rolls=Rolls(), score=score)
    faces, other_box = split_faces(with_box_marked(line, len(LETTERS)))
    rolls = old.rolls.ending_with(check_dice(parse_faces(faces)))
    if other_box:
        box = parse_box(other_box.removeprefix("score "))
    return old._replace(rolls=rolls, score=old.score._replace(box=box))


def _turn_text(turn: Turn) -> str:
    """Describe a turn by its final dice (if it has any), its box and its points."""
    dice = f"{digits(turn.rolls.dice)}, " if turn.rolls.made else ""
    return f"{dice}{turn.score.box} {score_text(turn.score)}"


def _fix_named_turn(context: Context, session: ScorecardSession, words: list[str]) -> None:
    """Correct the turn in which a player filled a box, given words such as `Amy sixes 66612`."""
    session.check_seated()
    if context.state.settings.dice != "manual":
        raise DiceError("fix corrects real dice, and the shell is throwing these; see help undo")
    if not session.game and not session.undo:
        raise DiceError("there is no game to correct that is in progress, or that a human played")
    game = session.latest_game
    seat, words = split_off_name(game.table.names, words)
    if seat is None:
        raise DiceError(
            f"{quoted(words[0])} is no player; type a name, a box and the faces, "
            f"as in fix {as_typed(game.table.names[0])} sixes 66612"
        )
    name = game.table.names[seat]
    box, words = _box_and_rest(name, words)
    turns = list(game.turns)
    filled = [(turn.seat, turn.score.box) for turn in turns]
    if (seat, box) not in filled:
        raise DiceError(f"{name} has not filled {box} in this game; card shows the boxes")
    number = filled.index((seat, box))
    turns[number] = _corrected_turn(turns[number], " ".join(words))
    moves = [move for turn in turns for move in turn.moves()]
    positions = _positions(game.table, [*moves, *game.rolls.moves()])
    context.out.note(
        f"Corrected round {number // len(game.cards) + 1} for {name}: "
        f"{_turn_text(positions[-1].turns[number])}, in place of {_turn_text(game.turns[number])}. "
        f"Total {positions[-1].totals[seat]}."
    )
    by_place = {(len(each.turns), len(each.rolls.made)): each for each in positions}
    old_positions = _positions(game.table, game.moves)

    def corrected(move_count: int) -> GameInProgress:
        """Return the corrected game at the turn and roll that the old one had after these moves.

        If the corrected turn has no such roll, because it is given only by its points, return the
        start of that turn.
        """
        old = old_positions[move_count]
        turn = len(old.turns)
        return by_place.get((turn, len(old.rolls.made)), by_place[turn, 0])

    going_back.replace_game(context, corrected)


def _refuse_earlier_box(game: GameInProgress, call: Call) -> None:
    """Refuse a command such as `fix fours 8` if it is ambiguous.

    Without a name, it replaces the line that was typed last. But if that box was last filled in an
    earlier turn, the user may mean that turn, so they are asked to name the player.
    """
    turns = [turn for turn in game.turns if turn.score.box == call.box]
    if turns and (turns[-1] is not game.turns[-1] or game.rolls.made):
        name = as_typed(game.table.names[turns[-1].seat])
        raise DiceError(
            f"say whose {call.box} you mean, as in fix {name} {call.box} "
            f"{call.number or points_called(call)}; undo takes the last move back"
        )


@form(when=lambda state: state.table_plays(NAME))
def fix(context: Context, arguments: Arguments) -> None:
    """Correct the turn that is named, or else the line that was typed last."""
    session = current_session(context, "fix")
    line = " ".join(arguments.words)
    if call := parse_call(line):
        _refuse_earlier_box(session.latest_game, call)
    if call or not line or line[0].isdigit():
        going_back.fix_last_line(context, line)
    else:
        _fix_named_turn(context, session, arguments.words)
