"""Plays a run that needs no input: every player is automatic, and the shell throws the dice."""

from collections.abc import Generator
from contextlib import ExitStack, closing
from dataclasses import replace
from operator import length_hint
from typing import NamedTuple

from diceshell.common.interrupts import uninterrupted
from diceshell.common.numbers import pluralize
from diceshell.common.streams import is_terminal
from diceshell.common.writing import Destination, drafting
from diceshell.dice import rigged, seeded_game
from diceshell.render.games import OPENING
from diceshell.render.layout import level_includes
from diceshell.render.spreadsheet import csv_row
from diceshell.shell.core.context import Context
from diceshell.shell.core.session import FinishedGames, RunOutput


class _Checkpoint(NamedTuple):
    """The state of a run after its latest complete game.

    These values are kept in one tuple so that one assignment updates them all. Ctrl-C can then
    never leave some of them updated and others not.

    Attributes:
        finished: The statistics so far, and the last game if it was kept.
        rigged_left: How many rigged faces are still unused.
        csv_size: The length of the CSV file in bytes, up to the end of that game's row.
    """

    finished: FinishedGames
    rigged_left: int
    csv_size: int


def _play(
    context: Context, output: RunOutput, games: int
) -> Generator[tuple[FinishedGames, int], None, None]:
    """Play `games` games, one by one or in batches.

    After each game or batch, yield the results so far and the number of unused rigged faces.
    """
    session = context.session
    dice = context.state.dice
    numbers = range(dice.games + 1, dice.games + games + 1)
    queue = iter(dice.rigged)
    # The fast engines support only seeded dice, so play one by one until the rigged faces run out.
    while numbers and length_hint(queue):
        faces = rigged(queue, seeded_game(dice.seed, numbers[0]))
        finished = session.automatic_games(output).play_one(faces, is_last=len(numbers) == 1)
        yield finished, length_hint(queue)
        session = replace(session, statistics=finished.statistics)
        numbers = numbers[1:]
    if numbers:
        with closing(session.automatic_games(output).play_many(dice.seed, numbers)) as results:
            for finished in results:
                yield finished, 0


def _store_finished_games(context: Context, checkpoint: _Checkpoint) -> int:
    """Update the shell's state with a checkpoint's games, and return how many games that adds."""
    session = context.session
    dice = context.state.dice
    statistics, _, last = checkpoint.finished
    games = statistics.games - session.statistics.games
    if games:
        queue = dice.rigged[len(dice.rigged) - checkpoint.rigged_left :]
        context.state = context.state._replace(
            session=replace(session, statistics=statistics, finished=last, typed=None),
            dice=dice._replace(games=dice.games + games, rigged=queue),
        )
    return games


def run_automatic(context: Context, games: int, show: str, csv_file: Destination | None) -> None:
    """Play a run of automatic games and print the final results.

    After Ctrl-C, every game that was completed is kept, in the statistics and in the CSV file. A
    partial CSV file never overwrites a finished one.

    Args:
        context: The running shell.
        games: How many games to play.
        show: The `--show` level, which says how much to print.
        csv_file: Where to write a row for each game, or None for no CSV file.
    """
    session = context.session
    out = context.out
    output = RunOutput(context.state.settings.style, show, out.write, csv_file is not None)
    shows_games = level_includes(show, "games")
    interrupted = False
    with ExitStack() as stack:
        draft = stack.enter_context(drafting(csv_file)) if csv_file else None
        csv = draft.file if draft else None
        size = csv.write(csv_row(session.automatic_games(output).csv_heading())) if csv else 0
        checkpoint = _Checkpoint(FinishedGames(session.statistics), 0, size)
        if shows_games:
            out.write(f"{OPENING}\n")
        # Games scrolling past on the terminal already show progress, so they need no bar.
        needs_bar = not (shows_games and is_terminal(out.results))
        try:
            with (
                context.progress("Playing", "games", needs_bar) as progress,
                closing(_play(context, output, games)) as results,
            ):
                progress(0, games)
                for finished, rigged_left in results:
                    size += csv.write(finished.rows) if csv else 0
                    checkpoint = _Checkpoint(finished, rigged_left, size)
                    progress(finished.statistics.games - session.statistics.games, games)
        except KeyboardInterrupt:
            interrupted = True
        with uninterrupted():
            kept = _store_finished_games(context, checkpoint)
            if interrupted and not kept:
                # Raising here discards the draft, so any existing CSV file is left untouched.
                raise KeyboardInterrupt
            if csv:
                # Ctrl-C may have come after rows were written but before their checkpoint.
                csv.truncate(checkpoint.csv_size)
            place = draft.mark_unfinished() if draft and interrupted else csv_file
            stack.close()
    if csv_file and not csv_file.printer:
        spared = "" if place == csv_file else f", and left {csv_file} alone"
        out.note(f"Wrote {pluralize(kept, 'game')} to {place}{spared}.")
    if interrupted:
        raise KeyboardInterrupt(
            f"Stopped after {pluralize(kept, 'game')}; stats shows them, and run carries on."
        )
    out.write(context.narrator(show).report_final())
