"""Goes back in a table game: `undo` takes a move back, and `fix` corrects real dice."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from diceshell.common.errors import DiceError
from diceshell.shell.core.context import Context
from diceshell.shell.core.engine import GameInProgress
from diceshell.shell.core.session import Move, Session, TypedLine, Undo, UndoPoint
from diceshell.shell.tables import coaching, records, stepwise


def _take_back_record(context: Context, corrected: Session, number: int) -> None:
    """Take game `number` out of the records, if going back to `corrected` takes back its end."""
    if corrected.statistics.games < context.session.statistics.games:
        records.withdraw_game(context, context.session, number)


def undo_move(context: Context) -> None:
    """Go back to just before the latest human move, with the same dice still to come."""
    state = context.state
    if state.session is None or state.session.undo is None:
        raise DiceError("there is no move to undo; undo takes back a human's last move")
    undo = state.session.undo
    game, rigged, earlier, typed_at = undo.point
    session = replace(
        undo.before, game=game, undo=undo._replace(point=earlier) if earlier else None
    )
    if typed_at is not None:
        session = replace(session, typed=TypedLine(session, undo.number, typed_at))
    # Real dice cannot be thrown again, so taking them back is a correction and no help.
    is_correction = state.session.real_dice or session.real_dice
    if is_correction:
        _take_back_record(context, session, undo.number)
    context.state = state._replace(
        session=session,
        dice=state.dice._replace(games=undo.number, rigged=rigged + state.dice.rigged),
        side_game=None,
    )
    # Earlier help stands, though its move is gone. An undo may also go back into the game before.
    if undo.number == state.dice.games:
        coaching.mark_assisted(context, state.session.assisted)
    if not is_correction:
        coaching.mark_assisted(context, [game.seat])
    context.out.note("Took back the last move.")
    if session.typed and game.awaits_human:
        name = context.player_names()[game.seat]
        context.out.note(f"That was {name}'s move. fix FACES corrects the faces before it.")
    stepwise.play_on(context)


def _before_line(typed: TypedLine, moves: Sequence[str]) -> Session:
    """Return the table as it was just before a line was typed. `moves` are its game's."""
    game = typed.session.new_game()
    for move in moves[: typed.start]:
        game = game.after(move)
    undo = typed.session.undo
    while undo and undo.number == typed.number and len(undo.point.game.moves) >= typed.start:
        undo = undo._replace(point=undo.point.earlier) if undo.point.earlier else None
    return replace(typed.session, game=game, undo=undo, typed=None)


def _closing_move(game: GameInProgress, moves: Sequence[str]) -> Move | None:
    """Return the box or the hold with which a human ended this turn, if it is among `moves`."""
    for move in moves:
        after = game.after(move)
        if len(after.turns) > len(game.turns):
            is_face = move.isdigit()
            return Move(move) if game.awaits_human and not is_face else None
        game = after
    return None


def fix_last_line(context: Context, line: str) -> None:
    """Put a line in place of the latest line of real dice. The turn ends as it did, if it can."""
    state = context.state
    if state.session is None or state.session.typed is None:
        raise DiceError("no faces have just been typed; fix corrects those of real dice")
    typed = state.session.typed
    is_latest = typed.number == state.dice.games
    old_game = state.session.latest_game if is_latest else state.session.finished
    assert old_game is not None
    before = _before_line(typed, old_game.moves)
    old_moves = old_game.moves[typed.start :]
    move = before.throw_for(old_moves[0])
    try:
        throw = before.read_throw(move, typed.rigged, line)
    except DiceError as error:
        # Without `fix`, the line that the error advises would be the next player's turn.
        raise DiceError(f"{error}; to correct the last line, put fix before it") from None
    _take_back_record(context, before, typed.number)
    dice = state.dice._replace(games=typed.number, rigged=typed.rigged + state.dice.rigged)
    context.state = state._replace(session=before, dice=dice)
    if is_latest:
        coaching.mark_assisted(context, state.session.assisted)
    context.out.note("Corrected the turn." if throw.instead else "Corrected the faces.")
    stepwise.apply_move(context, move, throw)
    closing = _closing_move(before.latest_game, old_moves)
    game = context.session.latest_game
    is_same_turn = len(game.turns) == len(before.latest_game.turns)
    if closing and game.awaits_human and is_same_turn:
        try:
            stepwise.make_move(context, closing)
        except DiceError as error:
            context.out.note(f"With these faces the turn is open again: {error}")
    stepwise.play_on(context)


def _moved(
    start: int | None, game: GameInProgress, corrected: Callable[[int], GameInProgress]
) -> int | None:
    """Return where a line of real dice starts once its game is corrected, if it is in `game`."""
    if start is None:
        return None
    moved = len(corrected(start).moves)
    return moved if moved < len(game.moves) else None


def _undo_along(undo: Undo, corrected: Callable[[int], GameInProgress]) -> Undo:
    """Return an Undo that goes back through the corrected game, as `replace_game` describes it."""
    point: UndoPoint | None = None
    for old in undo.points():
        game = corrected(len(old.game.moves))
        # A turn that has lost its faces has fewer moves to take back.
        if point is None or point.game is not game:
            point = UndoPoint(game, old.rigged, point, _moved(old.typed_at, game, corrected))
    assert point is not None
    return Undo(replace(undo.before, game=point.game), undo.number, point)


def replace_game(context: Context, corrected: Callable[[int], GameInProgress]) -> None:
    """Put a corrected game with as many turns in place of the latest one, and play on.

    Args:
        context: The shell.
        corrected: Given a number of the old game's moves, returns the corrected game at that place.
    """
    state = context.state
    game = corrected(len(context.session.latest_game.moves))
    undo = context.session.undo
    if undo and undo.number == state.dice.games:
        undo = _undo_along(undo, corrected)
    typed = context.session.typed
    session = replace(context.session, game=game, undo=undo, typed=None, real_dice=True)
    if game.over:
        # The game ends afresh, from the statistics as they were before its last human move.
        assert undo is not None
        session = replace(session, statistics=undo.before.statistics)
    if typed and typed.number == state.dice.games:
        start = _moved(typed.start, game, corrected)
        if start is not None:
            session = replace(session, typed=TypedLine(session, typed.number, start))
    if game.over:
        stepwise.end_game(context, state, session, "")
    else:
        context.state = state._replace(session=session)
        context.keep_moves()
        stepwise.carry_on(context)
