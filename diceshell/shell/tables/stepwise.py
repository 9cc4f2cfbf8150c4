"""Runs games one move at a time, because a human decides or real dice are thrown.

The state is updated after every move, so a run can rest at the prompt, or be saved, anywhere.
Every move goes through `_make_move`, which gets its dice, and `_apply`, which plays it.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from diceshell.common.errors import DiceError
from diceshell.dice import seeded_turn
from diceshell.render.games import OPENING
from diceshell.shell.core.context import Context
from diceshell.shell.core.engine import GameInProgress, is_human
from diceshell.shell.core.session import Move, Session, TypedFaces, Undo, UndoPoint
from diceshell.shell.core.state import State
from diceshell.shell.tables import coaching, records
from diceshell.shell.tables.throwing import Throw, read_faces, throw_dice


def prepare(context: Context) -> None:
    """Check that the table can play, and solve what its players need."""
    with context.progress() as progress:
        context.session.prepare(progress)


def start_run(context: Context, games: int, show: str) -> None:
    """Open the first of `games` games at a prepared table, and play up to the first choice."""
    session = replace(context.session, pending=games, show=show, undo=None, typed=None, run_id="")
    context.state = _with_next_game(context.state._replace(side_game=None), session)
    narrator = context.narrator(show)
    if narrator.shows_games:
        context.out.write(f"{OPENING}\n{narrator.report_heading(session.statistics.games + 1)}")
    _play_on(context)


def carry_on(context: Context) -> None:
    """Go on with the game in progress, up to a human's next choice."""
    prepare(context)
    _play_on(context)


def human_move(context: Context, move: Move) -> None:
    """Make a human's move, then play on."""
    context.session.check_awaits_human()
    prepare(context)
    _make_move(context, move)
    _play_on(context)


def _with_next_game(state: State, session: Session) -> State:
    """Return the state in which the first of the session's pending games has been opened."""
    return state._replace(
        session=replace(
            session,
            game=session.new_game(),
            pending=session.pending - 1,
            assisted=frozenset(),
            was_rigged=False,
        ),
        dice=state.dice._replace(games=state.dice.games + 1),
    )


def _play_on(context: Context) -> None:
    """Play up to a human's next choice, or to the end of the run."""
    while context.session.game is not None:
        if context.session.game.awaits_human:
            context.save_progress()
            context.out.write(context.narrator(context.session.show).choice())
            return
        try:
            _make_move(context, context.session.automatic_move())
        except KeyboardInterrupt:
            raise KeyboardInterrupt("The game waits where it is; run carries on.") from None


def _follow_ups(
    session: Session, move: Move, faces: Sequence[int], more_faces: Sequence[int], words: str
) -> list[Move]:
    """Return the moves in the rest of a line that starts with the `faces` of `move`."""
    game = session.latest_game.after(move.with_faces(faces))
    if not more_faces and not words:
        return []
    return replace(session, game=game).follow_ups(more_faces, words)


def _make_move(context: Context, move: Move) -> None:
    """Throw a move's dice, and make the move."""
    game = context.session.latest_game
    if context.coaching and game.awaits_human:
        coaching.comment_on(context, move)
    dice = context.state.dice
    throw = throw_dice(
        context,
        move,
        seeded_turn(dice.seed, dice.games, len(game.turns)),
        game.thrown,
        by_choice=game.awaits_human,
        follow_ups=partial(_follow_ups, context.session, move),
    )
    _apply(context, move, throw)


def _apply(context: Context, move: Move, throw: Throw) -> None:
    """Make a move and report it."""
    records.give_run_an_id(context)
    state = context.state
    before = context.session.latest_game
    game = before.after(move.with_faces(throw.faces))
    session = replace(
        context.session,
        game=game,
        undo=_undo_after(context, throw),
        typed=_typed_after(context, move, throw),
        on_one_line=_on_one_line_after(context.session, throw),
        was_rigged=context.session.was_rigged or bool(throw.rigged),
    )
    dice = state.dice._replace(rigged=state.dice.rigged[len(throw.rigged) :])
    state = state._replace(session=session, dice=dice, side_game=None)
    turn = ""
    if len(game.turns) > len(before.turns):
        turn = session.narrator(state.settings.style, session.show).report_turn()
    if game.over:
        _end_game(context, state, session, turn)
    else:
        context.state = state
        context.keep_moves()
        context.out.write(turn)
    for follow_up in throw.follow_ups:
        _make_move(context, follow_up)


def _end_game(context: Context, state: State, session: Session, last_turn: str) -> None:
    """Count the game that has just ended in `state`, open any next one, and report it all."""
    statistics = session.statistics_with_game()
    session = replace(session, statistics=statistics, game=None, finished=session.game)
    state = state._replace(session=session)
    context.state = _with_next_game(state, session) if session.pending else state
    context.keep_moves()
    narrator = session.narrator(state.settings.style, session.show)
    screen = context.out.screen
    ending = narrator.ending_for_humans(screen) if session.has_human else narrator.report_ending()
    context.out.write(last_turn + ending)
    records.add_game(context, session, state.dice.games)
    if session.pending:
        context.out.write(narrator.report_heading(statistics.games + 1))
    elif session.has_human:
        context.out.write(
            "Type run to play again; review, retry and records help you to improve.\n"
        )
    else:
        context.out.write(narrator.report_final())


def _on_one_line_after(session: Session, throw: Throw) -> Mapping[int, bool]:
    """Note how a human's turn is typed when its first dice fall, and forget later turns."""
    game = session.latest_game
    if game.thrown or not is_human(game.table, game.seat):
        return session.on_one_line
    turn = len(game.turns)
    earlier = {number: was for number, was in session.on_one_line.items() if number < turn}
    ends_on_this_line = bool(throw.follow_ups) and not throw.follow_ups[-1].dice
    return earlier | {turn: ends_on_this_line}


# Taking a move back


def _undo_after(context: Context, throw: Throw) -> Undo | None:
    """Return what `undo` must know once the next move, with this throw, is made."""
    session = context.session
    undo = session.undo
    if not session.latest_game.awaits_human:
        # An automatic move is taken back together with the human's move before it.
        return undo.with_more_rigged(throw.rigged) if undo else None
    number = context.state.dice.games
    earlier = undo.point if undo and undo.number == number else None
    point = UndoPoint(session.latest_game, throw.rigged, earlier)
    return Undo(replace(session, undo=None, typed=None), number, point)


def undo_move(context: Context) -> None:
    """Go back to just before the latest human move, with the same dice still to come."""
    state = context.state
    if state.session is None or state.session.undo is None:
        raise DiceError("there is no move to undo; undo takes back a human's last move")
    undo = state.session.undo
    game, rigged, earlier = undo.point
    earlier_undo = undo._replace(point=earlier) if earlier else None
    context.state = state._replace(
        session=replace(undo.before, game=game, typed=None, undo=earlier_undo),
        dice=state.dice._replace(games=undo.number, rigged=rigged + state.dice.rigged),
        side_game=None,
    )
    # The help stands, though its move is gone. An undo may also go back into the game before.
    helped_since = state.session.assisted if undo.number == state.dice.games else ()
    coaching.mark_assisted(context, [game.seat, *helped_since])
    context.out.note("Took back the last move.")
    if state.session.typed:
        name = context.player_names()[game.seat]
        context.out.note(
            f"That was {name}'s move. To correct its faces, make it again, and then use fix FACES."
        )
    _play_on(context)


# Correcting real dice


def _typed_after(context: Context, move: Move, throw: Throw) -> TypedFaces | None:
    """Return what `fix` must know once this move is made."""
    session = context.session
    if throw.typed:
        before = replace(session, typed=None)
        return TypedFaces(before, context.state.dice.games, throw.rigged, move)
    if session.typed is None or move.dice:
        # The shell's own dice have fallen since, and those cannot be corrected.
        return None
    if session.latest_game.awaits_human and not move.known_faces:
        return session.typed._replace(closing=move)
    return session.typed


def fix_faces(context: Context, answer: str) -> None:
    """Throw the latest real dice again with other faces. The turn ends as it did, if it can."""
    state = context.state
    if state.session is None or state.session.typed is None:
        raise DiceError("no faces have just been typed; fix corrects those of real dice")
    before, number, rigged, move, closing = state.session.typed
    throw = read_faces(answer, move, rigged, partial(_follow_ups, before, move))
    dice = state.dice._replace(games=number, rigged=rigged + state.dice.rigged)
    context.state = state._replace(session=before, dice=dice)
    if number == state.dice.games:
        coaching.mark_assisted(context, state.session.assisted)
    context.out.note("Corrected the faces.")
    _apply(context, move, throw)
    if not throw.follow_ups:
        # The turn is still as it was first typed, on one line or not.
        session = replace(context.session, on_one_line=state.session.on_one_line)
        context.state = context.state._replace(session=session)
    game = context.session.latest_game
    is_same_turn = len(game.turns) == len(before.latest_game.turns)
    if closing and game.awaits_human and is_same_turn:
        # With the new faces, the box may no longer be legal. The human then chooses again.
        with suppress(DiceError):
            _make_move(context, closing)
    _play_on(context)


def _undo_along(undo: Undo, positions: Sequence[GameInProgress]) -> Undo:
    """Return an Undo that goes back through the corrected `positions` of its game."""
    point = None
    for old in undo.points():
        point = UndoPoint(positions[len(old.game.moves)], old.rigged, point)
    assert point is not None
    return Undo(replace(undo.before, game=point.game), undo.number, point)


def replace_game(context: Context, positions: Sequence[GameInProgress]) -> None:
    """Put a corrected game with as many moves in place of the latest one, and play on.

    `positions` has that game at its start and after each move.
    """
    state = context.state
    undo = context.session.undo
    if undo and undo.number == state.dice.games:
        undo = _undo_along(undo, positions)
    # `fix FACES` would go back to before the correction, so it waits for new faces.
    session = replace(context.session, game=positions[-1], undo=undo, typed=None)
    if positions[-1].over:
        # The game ends afresh, from the statistics as they were before its last human move.
        assert undo is not None
        _end_game(context, state, replace(session, statistics=undo.before.statistics), "")
    else:
        context.state = state._replace(session=session)
        context.keep_moves()
        carry_on(context)
