"""Runs games that need nobody: automatic players, and the shell's own dice."""

from collections.abc import Generator
from contextlib import ExitStack, closing
from dataclasses import replace
from operator import length_hint
from typing import Any, NamedTuple

from diceshell.common.interrupts import uninterrupted
from diceshell.common.numbers import pluralize
from diceshell.common.writing import Destination, atomic_write
from diceshell.dice import rigged, seeded_game
from diceshell.render.games import OPENING
from diceshell.render.spreadsheet import csv_row
from diceshell.shell.core.context import Context
from diceshell.shell.core.simulator import FinishedGames, Simulator


class _Checkpoint(NamedTuple):
    """The run up to its last whole game. It is replaced in one step, so Ctrl-C cannot split it."""

    finished: FinishedGames[Any, Any]
    rigged_left: int
    csv_size: int


def _play(
    context: Context, simulator: Simulator[Any, Any, Any], games: int
) -> Generator[tuple[FinishedGames[Any, Any], int], None, None]:
    """Yield the results as they grow, each with the number of rigged faces left."""
    dice, pooled = context.state.dice, context.session.statistics
    queue = iter(dice.rigged)
    first = dice.games + 1 - pooled.games
    last = dice.games + games
    bulk_tried = False
    while (number := first + pooled.games) <= last:
        if not bulk_tried and not length_hint(queue):
            bulk_tried = True
            numbers = range(number, last + 1)
            with closing(simulator.play_many(dice.seed, numbers, pooled)) as blocks:
                for finished in blocks:
                    pooled = finished.statistics
                    yield finished, 0
        else:
            seeded = seeded_game(dice.seed, number)
            faces = rigged(queue, seeded) if length_hint(queue) else seeded
            finished = simulator.play_one(faces, pooled, is_last=number == last)
            pooled = finished.statistics
            yield finished, length_hint(queue)


def _keep(context: Context, checkpoint: _Checkpoint) -> int:
    """Put the finished games into the state, and return how many they are."""
    session, dice = context.session, context.state.dice
    statistics, _, last = checkpoint.finished
    games: int = statistics.games - session.statistics.games
    if games:
        queue = dice.rigged[len(dice.rigged) - checkpoint.rigged_left :]
        context.state = context.state._replace(
            session=replace(session, statistics=statistics, finished=last, typed=None),
            dice=dice._replace(games=dice.games + games, rigged=queue),
        )
    return games


def run_automatic(context: Context, games: int, show: str, csv_file: Destination | None) -> None:
    """Play `games` games and print the final results. Ctrl-C keeps every finished game."""
    session, out, narrator = context.session, context.out, context.narrator(show)
    simulator_class = context.catalog.table_games[session.name].simulator
    simulator = simulator_class(session, narrator, out.write, with_rows=csv_file is not None)
    interrupted = False
    with ExitStack() as stack:
        csv = stack.enter_context(atomic_write(csv_file)) if csv_file else None
        size = csv.write(csv_row(simulator.csv_heading())) if csv else 0
        checkpoint = _Checkpoint(FinishedGames(session.statistics), 0, size)
        if narrator.shows_games:
            out.write(f"{OPENING}\n")
        # Games that scroll past on the terminal are their own sign of progress.
        needs_bar = not (narrator.shows_games and out.results.isatty())
        try:
            with (
                context.progress("Playing", "games", needs_bar) as progress,
                closing(_play(context, simulator, games)) as results,
            ):
                progress(0, games)
                for finished, rigged_left in results:
                    size += csv.write(finished.rows) if csv else 0
                    checkpoint = _Checkpoint(finished, rigged_left, size)
                    progress(finished.statistics.games - session.statistics.games, games)
        except KeyboardInterrupt:
            interrupted = True
        with uninterrupted():
            kept = _keep(context, checkpoint)
            if interrupted and not kept:
                # Leaving by an exception keeps an older file of the same name.
                raise KeyboardInterrupt
            if csv:
                csv.truncate(checkpoint.csv_size)
            stack.close()
    if csv_file:
        out.note(f"Wrote {pluralize(kept, 'game')} to {csv_file}.")
    if interrupted:
        raise KeyboardInterrupt(
            f"Stopped after {pluralize(kept, 'game')}; stats shows them, and run carries on."
        )
    out.write(narrator.final(checkpoint.finished.statistics))
