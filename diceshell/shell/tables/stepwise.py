"""Plays a run one move at a time, because a human is choosing or the dice are real.

The state is updated after every move, so a run can return to the prompt, or be saved, at any point.
A move goes through `make_move`, which gets its dice, and then `apply_move`, which plays it.
`play_on` makes automatic moves until a human has to choose.
"""

from dataclasses import replace

from diceshell.dice import seeded_turn
from diceshell.render.games import OPENING
from diceshell.shell.core.context import Context
from diceshell.shell.core.session import Move, Session, Throw, TypedLine, Undo, UndoPoint
from diceshell.shell.core.state import State
from diceshell.shell.tables import coaching, records
from diceshell.shell.tables.throwing import throw_dice


def prepare(context: Context) -> None:
    """Check that the table can be played, and run any solver that its players need."""
    with context.progress() as progress:
        context.session.prepare(progress)


def start_run(context: Context, games: int, show: str) -> None:
    """Start a run of `games` games, and play until a human must choose. Call `prepare` first."""
    session = replace(context.session, pending=games, show=show, undo=None, typed=None, run_id="")
    context.state = _with_next_game(context.state._replace(side_games={}), session)
    narrator = context.narrator(show)
    if narrator.shows_games:
        context.out.write(f"{OPENING}\n{narrator.report_heading(session.statistics.games + 1)}")
    play_on(context)


def carry_on(context: Context) -> None:
    """Continue the game in progress until a human must choose."""
    prepare(context)
    play_on(context)


def human_move(context: Context, move: Move) -> None:
    """Make a human's move, then play on."""
    context.session.check_awaits_human()
    prepare(context)
    make_move(context, move)
    play_on(context)


def _with_next_game(state: State, session: Session) -> State:
    """Return `state` with `session` as its table, and the run's next game started."""
    return state._replace(
        session=replace(
            session,
            game=session.new_game(),
            pending=session.pending - 1,
            assisted=frozenset(),
            was_rigged=False,
            real_dice=False,
        ),
        dice=state.dice._replace(games=state.dice.games + 1),
    )


def play_on(context: Context) -> None:
    """Make automatic moves until a human must choose or the run ends."""
    while context.session.game is not None:
        if context.session.game.awaits_human:
            context.save_progress()
            context.out.write(context.narrator(context.session.show).choice())
            return
        try:
            make_move(context, context.session.automatic_move())
        except KeyboardInterrupt:
            raise KeyboardInterrupt("The game waits where it is; run carries on.") from None


def make_move(context: Context, move: Move) -> None:
    """Let the coach comment on a human's move, then get the move's dice and play it."""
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
        read=context.session.read_throw,
        session=context.session,
    )
    apply_move(context, move, throw)


def apply_move(context: Context, move: Move, throw: Throw) -> None:
    """Play a move whose dice are known, update the state, and print the turn if it has ended.

    Any further moves that were typed on the same line, as in `26345 ls`, are made next.
    """
    records.give_run_an_id(context)
    state = context.state
    before = context.session.latest_game
    game = before.after((throw.whole_turn or move).with_faces(throw.faces))
    session = replace(
        context.session,
        game=game,
        undo=_undo_after(context, throw),
        typed=_typed_after(context, move, throw),
        real_dice=context.session.real_dice or throw.typed,
        was_rigged=context.session.was_rigged or bool(throw.rigged),
    )
    dice = state.dice._replace(rigged=state.dice.rigged[len(throw.rigged) :])
    state = state._replace(session=session, dice=dice, side_games={})
    turn = ""
    if len(game.turns) > len(before.turns):
        turn = session.narrator(state.settings.style, session.show).report_turn()
    if game.over:
        end_game(context, state, session, turn)
    else:
        context.state = state
        context.checkpoint()
        context.out.write(turn)
    for follow_up in throw.follow_ups:
        make_move(context, follow_up)
    if throw.note:
        context.out.note(throw.note)


def end_game(context: Context, state: State, session: Session, last_turn: str) -> None:
    """Add a finished game to the statistics and the records, and print its result.

    If the run has more games, the next one is started.

    Args:
        context: The running shell. Its state is replaced.
        state: The state to build on, in which the last move's dice are already used up.
        session: The table, whose `game` has just ended but is not in its statistics yet.
        last_turn: The text of the final turn, to print before the result. It may be empty.
    """
    statistics = session.statistics_with_game()
    session = replace(session, statistics=statistics, game=None, finished=session.game)
    state = state._replace(session=session)
    context.state = _with_next_game(state, session) if session.pending else state
    context.checkpoint()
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


def _undo_after(context: Context, throw: Throw) -> Undo | None:
    """Return the value that `Session.undo` should have after the move that uses `throw`.

    A human's move adds an undo point, which holds the game as it is just before the move.
    """
    session = context.session
    undo = session.undo
    if not session.latest_game.awaits_human and not throw.whole_turn:
        # An automatic move is taken back together with the human's move before it.
        return undo.with_more_rigged(throw.rigged) if undo else None
    number = context.state.dice.games
    earlier = undo.point if undo and undo.number == number else None
    typed_at = session.typed.start if session.typed and session.typed.number == number else None
    point = UndoPoint(session.latest_game, throw.rigged, earlier, typed_at)
    return Undo(replace(session, undo=None, typed=None), number, point)


def _typed_after(context: Context, move: Move, throw: Throw) -> TypedLine | None:
    """Return the value that `Session.typed` should have after this move.

    That is the latest line of real dice, which `fix` can replace.
    """
    session = context.session
    if throw.typed:
        start = len(session.latest_game.moves)
        return TypedLine(
            replace(session, typed=None), context.state.dice.games, start, throw.rigged
        )
    # Once the shell has thrown dice itself, an earlier typed line cannot be fixed. A move with no
    # dice, such as a hold, leaves the line fixable.
    return None if move.dice else session.typed
