"""A run that needs nobody: automatic players and the shell's own dice."""

from collections.abc import Generator
from contextlib import ExitStack, closing
from dataclasses import replace
from operator import length_hint
from pathlib import Path
from typing import Any, NamedTuple

from diceshell.common.numbers import counted
from diceshell.common.writing import replacing
from diceshell.dice import rigged, seeded_game
from diceshell.render.gutsy import OPENING
from diceshell.render.layout import shows
from diceshell.render.spreadsheet import csv_row
from diceshell.shell.context import Context
from diceshell.shell.tables.sitting import Played


class _Kept(NamedTuple):
    """The whole games so far. It is replaced in one step, so Ctrl-C cannot split a game."""

    played: Played[Any, Any]
    rigged_left: int
    csv_size: int


def _games(
    context: Context, games: int, show: str, with_rows: bool
) -> Generator[tuple[Played[Any, Any], int], None, None]:
    """Yield the results as they grow, each with the number of rigged faces left."""
    sitting, dice = context.state.table, context.state.dice
    narrator = sitting.narrator(context.state.settings.style, show)
    queue = iter(dice.rigged)
    pooled, write = sitting.statistics, context.out.write
    first = dice.games + 1 - pooled.games
    last = dice.games + games
    bulk_tried = False
    while (number := first + pooled.games) <= last:
        if not bulk_tried and not length_hint(queue):
            bulk_tried = True
            # The last game is left to the plain engine, so that there is one to look at.
            blocks = narrator.play_bulk(dice.seed, range(number, last), pooled, write, with_rows)
            with closing(blocks):
                for played in blocks:
                    pooled = played.statistics
                    yield played, 0
        else:
            seeded = seeded_game(dice.seed, number)
            faces = rigged(queue, seeded) if length_hint(queue) else seeded
            played = narrator.play(faces, pooled, write, with_rows)
            pooled = played.statistics
            yield played, length_hint(queue)


def _commit(context: Context, kept: _Kept) -> int:
    """Put the finished games into the state, and return how many they are."""
    sitting, dice = context.state.table, context.state.dice
    statistics, _, game = kept.played
    games: int = statistics.games - sitting.statistics.games
    if games:
        queue = dice.rigged[len(dice.rigged) - kept.rigged_left :]
        context.state = context.state._replace(
            sitting=replace(sitting, statistics=statistics, finished=game),
            dice=dice._replace(games=dice.games + games, rigged=queue),
        )
    return games


def run_automatic(context: Context, games: int, show: str, csv_path: Path | None) -> None:
    """Play `games` games and print the final results. Ctrl-C keeps every finished game."""
    sitting, out = context.state.table, context.out
    interrupted = False
    with ExitStack() as stack:
        csv = stack.enter_context(replacing(csv_path)) if csv_path else None
        size = csv.write(csv_row(sitting.csv_heading())) if csv else 0
        kept = _Kept(Played(sitting.statistics, b""), 0, size)
        out.write(OPENING * shows(show, "games"))
        # Games that scroll past on the terminal are their own sign of progress.
        watched = not (shows(show, "games") and out.results.isatty())
        try:
            with (
                context.progress("Playing", "games", watched) as progress,
                closing(_games(context, games, show, csv is not None)) as results,
            ):
                progress(0, games)
                for played, rigged_left in results:
                    size += csv.write(played.rows) if csv else 0
                    kept = _Kept(played, rigged_left, size)
                    progress(played.statistics.games - sitting.statistics.games, games)
        except KeyboardInterrupt:
            interrupted = True
        finished = _commit(context, kept)
        if interrupted and not finished:
            # Leaving by an exception keeps an older file of the same name.
            raise KeyboardInterrupt
        if csv:
            csv.truncate(kept.csv_size)
    if csv_path:
        out.note(f"Wrote {counted(finished, 'game')} to {csv_path}.")
    if interrupted:
        raise KeyboardInterrupt(
            f"Stopped after {counted(finished, 'game')}; stats shows them, and run carries on."
        )
    out.write(sitting.narrator(context.state.settings.style, show).final(kept.played.statistics))
