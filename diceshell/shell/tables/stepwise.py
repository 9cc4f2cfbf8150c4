"""Runs games one move at a time, because a human decides or real dice are thrown.

The state is updated after every move, so a run can rest at the prompt, or be saved, anywhere.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from diceshell.common.errors import DiceError
from diceshell.dice import seeded_turn
from diceshell.render.games import OPENING
from diceshell.render.layout import digits
from diceshell.shell.core.context import Context
from diceshell.shell.core.session import HUMAN, AnySession, Move, TypedFaces, Undo, UndoPoint
from diceshell.shell.tables.throwing import FollowUps, Throw, read_faces, throw_dice


def prepare(context: Context) -> None:
    """Check that the table can play, and solve what its players need."""
    with context.progress() as progress:
        context.session.prepare(progress)


def _undo_after(context: Context, rigged: bytes) -> Undo | None:
    """Return what `undo` must know once the next move, with these rigged faces, is made."""
    session, number = context.session, context.state.dice.games
    undo = session.undo
    if session.game is not None and session.game.awaits_human:
        earlier = undo.point if undo and undo.number == number else None
        return Undo(
            replace(session, undo=None, typed=None),
            number,
            UndoPoint(session.game, rigged, earlier),
        )
    return undo and undo._replace(point=undo.point._replace(rigged=undo.point.rigged + rigged))


def _follow_ups(session: AnySession, move: Move) -> FollowUps:
    """Return what reads the rest of a line that starts with the faces of `move`."""

    def read(faces: Sequence[int], more_faces: Sequence[int], words: str) -> list[Move]:
        assert session.game is not None
        game = session.game.after(move.text + digits(faces))
        return session.follow_ups(game, more_faces, words) if more_faces or words else []

    return read


def _make_move(context: Context, move: Move) -> None:
    """Throw a move's dice, and make the move."""
    session, dice = context.session, context.state.dice
    game = session.game
    assert game is not None
    seeded = seeded_turn(dice.seed, dice.games, len(game.turns))
    follow_ups = _follow_ups(session, move)
    _apply(
        context, move, throw_dice(context, move, seeded, game.thrown, game.awaits_human, follow_ups)
    )


def _typed_after(context: Context, move: Move, throw: Throw) -> TypedFaces | None:
    """Return what `fix` must know once this move is made."""
    session = context.session
    if throw.typed:
        return TypedFaces(context.state._replace(session=replace(session, typed=None)), move)
    if session.typed is None or move.dice:
        return None
    is_choice = session.game is not None and session.game.awaits_human and not move.text.isdigit()
    return session.typed._replace(closing=move) if is_choice else session.typed


def _on_one_line_after(session: AnySession, throw: Throw) -> Mapping[int, bool]:
    """Note how a human's turn is typed when its first dice fall, and forget later turns."""
    assert session.game is not None
    if session.game.thrown or str(session.table.strategies[session.game.seat]) != HUMAN:
        return session.on_one_line
    turn = len(session.game.turns)
    earlier = {number: was for number, was in session.on_one_line.items() if number < turn}
    return earlier | {turn: bool(throw.follow_ups) and not throw.follow_ups[-1].dice}


def _apply(context: Context, move: Move, throw: Throw) -> None:
    """Make a move and report it. If it ends the game, count that and open the next."""
    state, session = context.state, context.session
    before, narrator = session.game, context.narrator(session.show)
    assert before is not None
    game = before.after(move.text + digits(throw.faces))
    undo, typed = _undo_after(context, throw.rigged), _typed_after(context, move, throw)
    on_one_line = _on_one_line_after(session, throw)
    session = replace(session, game=game, undo=undo, typed=typed, on_one_line=on_one_line)
    dice = state.dice._replace(rigged=state.dice.rigged[len(throw.rigged) :])
    text = narrator.move(before, game)
    if game.over:
        statistics = session.count_game(session.statistics, game)
        session = replace(session, statistics=statistics, game=None, finished=game)
        text += narrator.ending(game, statistics)
        if session.pending:
            session = replace(session, game=session.new_game(), pending=session.pending - 1)
            dice = dice._replace(games=dice.games + 1)
            text += narrator.heading(statistics.games + 1)
        else:
            text += narrator.final(statistics)
    context.state = state._replace(session=session, dice=dice, side_game=None)
    context.out.write(text)
    for follow_up in throw.follow_ups:
        _make_move(context, follow_up)


def play_on(context: Context) -> None:
    """Play up to a human's next choice, or to the end of the run."""
    while (game := context.session.game) is not None:
        if game.awaits_human:
            context.save_progress()
            context.out.write(context.narrator(context.session.show).text.choice(game))
            return
        try:
            _make_move(context, context.session.automatic_move(game))
        except KeyboardInterrupt:
            raise KeyboardInterrupt("The game waits where it is; run carries on.") from None


def start_run(context: Context, games: int, show: str) -> None:
    """Open the first of `games` games, and play up to the first choice."""
    state, session = context.state, context.session
    session = replace(
        session, game=session.new_game(), pending=games - 1, show=show, undo=None, typed=None
    )
    dice = state.dice._replace(games=state.dice.games + 1)
    context.state = state._replace(session=session, dice=dice, side_game=None)
    narrator = context.narrator(show)
    if narrator.shows_games:
        context.out.write(f"{OPENING}\n{narrator.heading(session.statistics.games + 1)}")
    play_on(context)


def human_move(context: Context, move: Move) -> None:
    """Make a human's move, then play on."""
    context.session.awaited_game()
    prepare(context)
    _make_move(context, move)
    play_on(context)


def undo_move(context: Context) -> None:
    """Go back to just before the latest human move, with the same dice still to come."""
    state = context.state
    undo = state.session.undo if state.session else None
    if undo is None:
        raise DiceError("there is no move to undo; undo takes back a human's last move")
    game, rigged, earlier = undo.point
    context.state = state._replace(
        session=replace(
            undo.before, game=game, typed=None, undo=earlier and undo._replace(point=earlier)
        ),
        dice=state.dice._replace(games=undo.number, rigged=rigged + state.dice.rigged),
        side_game=None,
    )
    context.out.note("Took back the last move.")
    if state.session and state.session.typed:
        name = context.player_names()[game.seat]
        context.out.tip(
            f"That was {name}'s move. To correct mistyped faces instead, use fix FACES."
        )
    play_on(context)


def fix_faces(context: Context, answer: str) -> None:
    """Throw the latest real dice again with other faces. The turn ends as it did, if it can."""
    typed = context.state.session.typed if context.state.session else None
    if typed is None:
        raise DiceError("no faces have just been typed; fix corrects those of real dice")
    before, move, closing = typed
    on_one_line = context.session.on_one_line
    rigged = before.dice.rigged
    throw = read_faces(answer, move, rigged, _follow_ups(before.session, move))
    dice = context.state.dice._replace(
        games=before.dice.games, rigged=rigged + context.state.dice.rigged
    )
    context.state = context.state._replace(session=before.session, dice=dice)
    context.out.note("Corrected the faces.")
    _apply(context, move, throw)
    if not throw.follow_ups:
        # The turn is still as it was first typed, on one line or not.
        session = replace(context.session, on_one_line=on_one_line)
        context.state = context.state._replace(session=session)
    game = context.session.game
    if closing and game and game.awaits_human and len(game.turns) == len(before.session.game.turns):
        with suppress(DiceError):
            _make_move(context, closing)
    play_on(context)
