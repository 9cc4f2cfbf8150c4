"""Runs games one move at a time, because a human decides or real dice are thrown.

The state is updated after every move, so a run can rest at the prompt, or be saved, anywhere.
"""

from dataclasses import replace

from diceshell.common.errors import DiceError
from diceshell.dice import seeded_turn
from diceshell.render.layout import digits
from diceshell.render.phrases import OPENING
from diceshell.shell.core.context import Context
from diceshell.shell.core.session import Move, Undo, UndoPoint
from diceshell.shell.tables.throwing import throw_dice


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
        return Undo(replace(session, undo=None), number, UndoPoint(session.game, rigged, earlier))
    return undo and undo._replace(point=undo.point._replace(rigged=undo.point.rigged + rigged))


def _make_move(context: Context, move: Move) -> None:
    """Make one move and report it. If it ends the game, count that and open the next."""
    state, session = context.state, context.session
    before, narrator = session.game, context.narrator(session.show)
    assert before is not None
    seeded = seeded_turn(state.dice.seed, state.dice.games, len(before.turns))
    faces, rigged = throw_dice(context, move, seeded, before.thrown)
    game = before.after(move.text + digits(faces))
    session = replace(session, game=game, undo=_undo_after(context, rigged))
    dice = state.dice._replace(rigged=state.dice.rigged[len(rigged) :])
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


def play_on(context: Context) -> None:
    """Play up to a human's next choice, or to the end of the run."""
    while (game := context.session.game) is not None:
        if game.awaits_human:
            context.out.write(context.narrator(context.session.show).text.choice(game))
            return
        try:
            _make_move(context, context.session.automatic_move(game))
        except KeyboardInterrupt:
            raise KeyboardInterrupt("The game waits where it is; run carries on.") from None


def start_run(context: Context, games: int, show: str) -> None:
    """Open the first of `games` games, and play up to the first choice."""
    state, session = context.state, context.session
    session = replace(session, game=session.new_game(), pending=games - 1, show=show, undo=None)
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
        session=replace(undo.before, game=game, undo=earlier and undo._replace(point=earlier)),
        dice=state.dice._replace(games=undo.number, rigged=rigged + state.dice.rigged),
        side_game=None,
    )
    context.out.note("Took back the last move.")
    play_on(context)
