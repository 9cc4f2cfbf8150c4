"""A run that goes one move at a time, because a human decides or real dice are thrown.

The state is updated after every move, so the run can rest at the prompt, or be saved, anywhere.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from diceshell.common.errors import DiceError
from diceshell.dice import seeded_turn
from diceshell.render.gutsy import OPENING
from diceshell.render.layout import shows
from diceshell.shell.context import Context
from diceshell.shell.tables.sitting import Draw, LiveT, Mark, Narrator, Sitting, Undo
from diceshell.shell.throwing import Thrower


def _narrator(context: Context) -> Narrator[Any, Any]:
    """Return the narrator of the run in progress."""
    sitting = context.state.table
    return sitting.narrator(context.state.settings.style, sitting.show)


def prepare(context: Context) -> None:
    """Check that the table can play, and solve what its players need."""
    with context.progress("Solving") as progress:
        context.state.table.prepare(progress)


def _move(
    context: Context,
    narrator: Narrator[Any, Any],
    move: Callable[[LiveT, Draw], LiveT],
    undo: Undo | None,
) -> None:
    """Make one move and report it; if it ends the game, count that and open the next."""
    state = context.state
    sitting, before, number = state.table, state.table.game, state.dice.games
    assert before is not None
    thrower = Thrower(context)

    def draw(turn: int, thrown: int, count: int, question: str) -> tuple[int, ...]:
        """Throw dice for this game."""
        return thrower.throw(seeded_turn(state.dice.seed, number, turn), thrown, count, question)

    game = move(before, draw)
    if undo is not None and thrower.used:
        *earlier, mark = undo.marks
        undo = undo._replace(marks=(*earlier, Mark(mark.moves, mark.rigged + thrower.used)))
    sitting, dice = replace(sitting, game=game, undo=undo), thrower.position
    text = narrator.turn(game) if len(game.turns) > len(before.turns) else ""
    if game.over:
        statistics, _, finished = sitting.counted(game)
        sitting = replace(sitting, statistics=statistics, game=None, finished=finished)
        text += narrator.ending(game, statistics)
        if sitting.pending:
            sitting = replace(sitting, game=sitting.new_game(), pending=sitting.pending - 1)
            dice = dice._replace(games=number + 1)
            text += narrator.heading(statistics.games + 1)
        else:
            text += narrator.final(statistics)
    context.state = state._replace(sitting=sitting, dice=dice, hand=None)
    context.out.write(text)


def carry_on(context: Context) -> None:
    """Play up to a human's next choice, or to the end of the run."""
    narrator = _narrator(context)
    while (sitting := context.state.table).game is not None:
        if sitting.game.awaits_human:
            context.out.write(narrator.choice(sitting.game))
            return
        try:
            _move(context, narrator, sitting.step, sitting.undo)
        except KeyboardInterrupt:
            raise KeyboardInterrupt("The game waits where it is; run carries on.") from None


def start_run(context: Context, games: int, show: str) -> None:
    """Open the first of `games` games, and play up to the first choice."""
    state = context.state
    sitting = replace(
        state.table, game=state.table.new_game(), pending=games - 1, show=show, undo=None
    )
    dice = state.dice._replace(games=state.dice.games + 1)
    context.state = state._replace(sitting=sitting, dice=dice, hand=None)
    heading = _narrator(context).heading(sitting.statistics.games + 1)
    context.out.write(OPENING * shows(show, "games") + heading)
    carry_on(context)


def awaited_game(sitting: Sitting[Any, Any, LiveT]) -> LiveT:
    """Return the game in which a human must now choose."""
    if sitting.game is None:
        start = (
            "type run to start a game" if sitting.has_human else "addplayer NAME human, then run"
        )
        raise DiceError(f"no human is to move; {start}")
    if not sitting.game.awaits_human:
        raise DiceError("the game is waiting for dice; type run to carry on")
    return sitting.game


def human_move(
    context: Context, sitting: Sitting[Any, Any, LiveT], move: Callable[[LiveT, Draw], LiveT]
) -> None:
    """Make a human's move so that it can be undone, then play on."""
    mark, number = Mark(len(awaited_game(sitting).moves())), context.state.dice.games
    earlier = sitting.undo.marks if sitting.undo and sitting.undo.number == number else ()
    prepare(context)
    undo = Undo(replace(sitting, undo=None), number, (*earlier, mark))
    _move(context, _narrator(context), move, undo)
    carry_on(context)


def undo_move(context: Context) -> None:
    """Go back to just before the latest human move, with the same dice still to come."""
    state = context.state
    undo = state.sitting.undo if state.sitting else None
    if undo is None or undo.before.game is None:
        raise DiceError("there is no move to undo; undo takes back a human's last move")
    *earlier, mark = undo.marks
    game = undo.before.replayed(undo.before.game.moves()[: mark.moves])
    remaining = undo._replace(marks=tuple(earlier)) if earlier else None
    context.state = state._replace(
        sitting=replace(undo.before, game=game, undo=remaining),
        dice=state.dice._replace(games=undo.number, rigged=mark.rigged + state.dice.rigged),
        hand=None,
    )
    context.out.note("Took back the last move.")
    carry_on(context)
