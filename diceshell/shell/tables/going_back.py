"""Implements `undo` and `fix` for table games.

`undo` takes back a human's last move. `fix` corrects real dice that were typed wrongly. Games are
immutable, so both work by returning to an earlier game object or by replaying moves from the start.
`Session.undo` and `Session.typed` hold what they need, and stepwise.py updates those after every
move.

`fix_last_line` serves `fix 26345`, which corrects the latest line. `replace_game` serves
`fix Amy sixes 66612`, which corrects an earlier turn.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from diceshell.common.errors import DiceError
from diceshell.shell.core.context import Context
from diceshell.shell.core.engine import GameInProgress
from diceshell.shell.core.session import Move, Session, TypedLine, Undo, UndoPoint
from diceshell.shell.tables import coaching, records, stepwise


def _take_back_record(context: Context, corrected: Session, number: int) -> None:
    """Withdraw game `number` from the records if it has ended, but is unfinished in `corrected`."""
    if corrected.statistics.games < context.session.statistics.games:
        records.withdraw_game(context, context.session, number)


def undo_move(context: Context) -> None:
    """Go back to just before the latest human move, with the same dice still to come.

    Any faces from `rig` that were used since then are queued again. Like `hint`, an undo counts as
    help, so the records call that player's game assisted. `state.dice.games` is the number of the
    latest game, and the move may belong to the one before it.
    """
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
    # With real dice, undo corrects a typing slip and reveals no future dice, so it is not help.
    is_correction = state.session.real_dice or session.real_dice
    if is_correction:
        _take_back_record(context, session, undo.number)
    context.state = state._replace(
        session=session,
        dice=state.dice._replace(games=undo.number, rigged=rigged + state.dice.rigged),
        side_games={},
    )
    # Help used earlier in this game still counts, even if that move is undone. But if the undo
    # goes back into the previous game, help used in the later game does not carry over.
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
    """Return the table as it was just before a line of real dice was typed.

    `moves` are all the moves of the game that the line belongs to. Undo points from the line
    onwards are dropped.
    """
    game = typed.session.new_game()
    for move in moves[: typed.start]:
        game = game.after(move)
    undo = typed.session.undo
    while undo and undo.number == typed.number and len(undo.point.game.moves) >= typed.start:
        undo = undo._replace(point=undo.point.earlier) if undo.point.earlier else None
    return replace(typed.session, game=game, undo=undo, typed=None)


def _closing_move(game: GameInProgress, moves: Sequence[str]) -> Move | None:
    """Return the move with which a human ended the current turn: a box, or a hold.

    `moves` are played from `game` until the turn ends. The result is None if the turn does not end,
    or if it was ended by an automatic player or by throwing a 1.
    """
    for move in moves:
        after = game.after(move)
        if len(after.turns) > len(game.turns):
            is_face = move.isdigit()
            return Move(move) if game.awaits_human and not is_face else None
        game = after
    return None


def _last_line_and_its_game(context: Context) -> tuple[TypedLine, GameInProgress]:
    """Return the latest line of real dice, and its game as that stands now."""
    state = context.state
    if state.session is None or state.session.typed is None:
        raise DiceError("no faces have just been typed; fix corrects those of real dice")
    typed = state.session.typed
    game = state.session.latest_game if typed.number == state.dice.games else state.session.finished
    assert game is not None
    return typed, game


def game_before_last_line(context: Context) -> GameInProgress:
    """Return the game as it was just before the latest line of real dice was typed."""
    typed, game = _last_line_and_its_game(context)
    return _before_line(typed, game.moves).latest_game


def fix_last_line(context: Context, line: str, earlier_moves: int = 0) -> None:
    """Replace the most recent line of real dice with `line`, and play on.

    If a human had already ended that turn, the same box or hold is played again, provided that it
    is still legal. For example, after `26344 ls`, `fix 26345` scores the corrected dice as a large
    straight. A box that now scores 0 is still legal. The turn is left open only if the rules forbid
    the move, as they may when the corrected dice are a joker.

    If `line` gives a whole turn that was begun on earlier lines, `earlier_moves` is how many of
    their moves it replaces too.
    """
    state = context.state
    typed, old_game = _last_line_and_its_game(context)
    assisted = context.session.assisted
    if earlier_moves:
        typed = TypedLine(typed.session, typed.number, typed.start - earlier_moves)
    is_latest = typed.number == state.dice.games
    before = _before_line(typed, old_game.moves)
    old_moves = old_game.moves[typed.start :]
    move = before.move_to_throw_again(old_moves[0])
    try:
        throw = before.read_throw(move, typed.rigged, line)
    except DiceError as error:
        # The error may suggest a line to type. Without `fix` in front, that line would be taken
        # as the next player's turn.
        raise DiceError(f"{error}; to correct the last line, put fix before it") from None
    _take_back_record(context, before, typed.number)
    dice = state.dice._replace(games=typed.number, rigged=typed.rigged + state.dice.rigged)
    context.state = state._replace(session=before, dice=dice)
    if is_latest:
        coaching.mark_assisted(context, assisted)
    context.out.note("Corrected the turn." if throw.whole_turn else "Corrected the faces.")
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


def _corrected_start(
    start: int | None, game: GameInProgress, corrected: Callable[[int], GameInProgress]
) -> int | None:
    """Convert the start of a typed line from a move count in the old game to one in the new game.

    The result is None if `start` is None, or if the line has no move in `game`. `corrected` is
    described in `replace_game`.
    """
    if start is None:
        return None
    moved = len(corrected(start).moves)
    return moved if moved < len(game.moves) else None


def _corrected_undo(undo: Undo, corrected: Callable[[int], GameInProgress]) -> Undo:
    """Rebuild the undo history so that it steps back through the corrected game.

    `corrected` is described in `replace_game`.
    """
    point: UndoPoint | None = None
    for old in undo.points():
        game = corrected(len(old.game.moves))
        # If a turn's dice were replaced by just its points, several old undo points map to the
        # same position. Keep only the first.
        if point is None or point.game is not game:
            point = UndoPoint(
                game, old.rigged, point, _corrected_start(old.typed_at, game, corrected)
            )
    assert point is not None
    return Undo(replace(undo.before, game=point.game), undo.number, point)


def replace_game(context: Context, corrected: Callable[[int], GameInProgress]) -> None:
    """Replace the latest game with a corrected one that has the same number of turns, and play on.

    The undo history is converted too, and so is the line that `fix` would correct next.

    Args:
        context: The running shell.
        corrected: Maps a position in the old game, given as the number of moves made, to the
            matching position in the corrected game. The two games can have different numbers of
            moves, because a turn that is given only by its points is a single move.
    """
    state = context.state
    game = corrected(len(context.session.latest_game.moves))
    undo = context.session.undo
    if undo and undo.number == state.dice.games:
        undo = _corrected_undo(undo, corrected)
    typed = context.session.typed
    session = replace(context.session, game=game, undo=undo, typed=None, real_dice=True)
    if game.over:
        # `end_game` will count this game again, so restore the statistics from before it ended.
        assert undo is not None
        session = replace(session, statistics=undo.before.statistics)
    if typed and typed.number == state.dice.games:
        start = _corrected_start(typed.start, game, corrected)
        if start is not None:
            session = replace(session, typed=TypedLine(session, typed.number, start))
    if game.over:
        stepwise.end_game(context, state, session, "")
    else:
        context.state = state._replace(session=session)
        context.checkpoint()
        stepwise.carry_on(context)
