"""The records: a file with a line for each table game that people finished at the prompt.

Lines are only ever added, each by one write, so neither another shell nor a full disk can harm an
earlier one. A game that is finished again gets a new line with the same id, and the later line
counts. docs/files.md describes the format.
"""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from diceshell.common import cache, limits
from diceshell.common.errors import DiceError, cause_of
from diceshell.common.folders import state_folder
from diceshell.common.interrupts import uninterrupted
from diceshell.common.locks import wait_for_lock
from diceshell.common.names import name_key
from diceshell.common.reading import as_file_error
from diceshell.common.slow_work import no_progress
from diceshell.shell.core.context import Context
from diceshell.shell.core.engine import HUMAN, is_human
from diceshell.shell.core.json_fields import Field
from diceshell.shell.core.session import Session

_VERSION = 1
_COSTS_CACHE = "costs-v1.bin"


class Result(NamedTuple):
    """One person's game.

    Attributes:
        id: Shared by all the people in that game.
        win: 1 for a win, a share of that for a tie, and None for a game without a rival.
        cost: What their choices cost, if that is known.
        rules: The goal or the joker rule, as text.
        unjudged: If it was not known at the end of the game, all that is needed to work it out.
    """

    id: str
    time: str
    game: str
    name: str
    score: int
    win: float | None
    cost: float | None
    rules: str = ""
    unjudged: object = None


class Records(NamedTuple):
    """The results, the oldest first, and the numbers of the lines that could not be read."""

    results: list[Result]
    unreadable: list[int]


def records_path() -> Path:
    """Return the file of records."""
    return state_folder() / "records.jsonl"


# Reading


def _is_figure(value: object) -> bool:
    """Whether a value is null, or a number that a score, a win or a cost could be."""
    return value is None or (isinstance(value, int | float) and 0 <= value < limits.MAX_GAMES)


def _results_on(line: bytes) -> Iterator[Result]:
    """Yield the results on a line, or raise an error if it is damaged."""
    # `Field` would name the fault, but it is too slow for a hundred thousand lines.
    game = json.loads(line)
    if game["version"] != _VERSION:
        raise ValueError("a newer release wrote this line")
    for player in game["players"]:
        result = Result(
            game["id"],
            game["time"],
            game["game"],
            player["name"],
            player["score"],
            player["win"],
            player["cost"],
            str(game.get("rules")),
            game.get("unjudged"),
        )
        has_texts = type(result.id) is type(result.time) is type(result.game) is str
        has_figures = type(result.score) is int and all(
            map(_is_figure, (result.score, result.win, result.cost))
        )
        if not (has_texts and has_figures and type(result.name) is str):
            raise ValueError("a value has the wrong type")
        yield result


def read_records() -> Records:
    """Read the file, leaving out any line that is damaged or that a later one replaces."""
    by_id: dict[str, list[Result]] = {}
    unreadable = []
    path = records_path()
    with as_file_error("read", path), suppress(FileNotFoundError), path.open("rb") as file:
        for number, line in enumerate(file, 1):
            try:
                results = list(_results_on(line))
                by_id[results[0].id] = results
            except (ValueError, LookupError, TypeError, RecursionError):
                if line.strip():
                    unreadable.append(number)
    return Records([result for results in by_id.values() for result in results], unreadable)


# Writing


def give_run_an_id(context: Context) -> None:
    """Mark the current run as one that a person plays, unless it already has its id."""
    if context.out.has_person and not context.session.run_id:
        session = replace(context.session, run_id=os.urandom(6).hex())
        context.state = context.state._replace(session=session)


def _append(line: str) -> None:
    """Add a line to the file in one write, which is never mixed with another shell's."""
    path = records_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    # Windows appends by seeking and then writing, so two shells could write at the same place.
    with wait_for_lock(path.with_suffix(".lock")), path.open("a+b", buffering=0) as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(0, size - 1))
        # A line that was torn off must not swallow this one.
        start = b"" if file.read(1) in (b"", b"\n") else b"\n"
        data = start + line.encode() + b"\n"
        if file.write(data) != len(data):
            raise OSError("the disk is full")
        os.fsync(file.fileno())


def _share_of_win(totals: list[int], seat: int) -> float | None:
    """Return 1 for the winner, and 0 for a loser. A tie splits the win."""
    if len(totals) == 1:
        return None
    if totals[seat] < max(totals):
        return 0
    winners = totals.count(totals[seat])
    return 1 if winners == 1 else 1 / winners


def _line_for(session: Session, game_id: str, real_dice: bool) -> str:
    """Return the line of the game that has just been finished."""
    game = session.latest_game
    totals = list(game.totals)
    can_judge = session.can_judge_at_once()
    costs = session.choice_costs(real_dice, no_progress) if can_judge else {}
    line: dict[str, object] = {
        "version": _VERSION,
        "id": game_id,
        "time": datetime.now().astimezone().isoformat(timespec="seconds"),
        "game": session.name,
        "rules": session.encode_rules(),
        "players": [
            {
                "name": name,
                "score": totals[seat],
                "win": _share_of_win(totals, seat),
                "cost": costs.get(name),
            }
            for seat, name in enumerate(session.table.names)
            if is_human(session.table, seat)
        ],
    }
    if not can_judge and len(game.moves) <= limits.MAX_SAVED_MOVES:
        line["unjudged"] = {
            **session.encode_rules(),
            "names": session.table.names,
            "moves": " ".join(game.moves),
            "real_dice": real_dice,
            "on_one_line": session.on_one_line,
        }
    return json.dumps(line, separators=(",", ":"))


def _new_bests(session: Session, game_id: str) -> Iterator[str]:
    """Yield a sentence for each person who has beaten their best score under the same rules."""
    bests: dict[str, int] = {}
    rules = str(session.encode_rules())
    for result in read_records().results:
        if result.game == session.name and result.rules == rules and result.id != game_id:
            key = name_key(result.name)
            bests[key] = max(bests.get(key, 0), result.score)
    for seat, name in enumerate(session.table.names):
        score = session.latest_game.totals[seat]
        best = bests.get(name_key(name))
        if is_human(session.table, seat) and best is not None and score > best:
            yield f"A new best for {name}: {score}, up from {best}."


def add_game(context: Context, session: Session, number: int) -> None:
    """Remember the game that has just ended, if it counts, and mention any new best."""
    if not context.person_is_typing or not session.has_human or session.was_rigged:
        return
    game_id = f"{session.run_id}-{number}"
    try:
        with uninterrupted():
            _append(_line_for(session, game_id, context.state.settings.dice == "manual"))
    except OSError as error:
        context.out.tip(f"This game is not in your records ({cause_of(error)}): {records_path()}")
        return
    with suppress(DiceError):
        for sentence in _new_bests(session, game_id):
            context.out.tip(sentence)


# Judging afterwards


def _judge(empty: Session, unjudged: Field) -> dict[str, float]:
    """Play a game again from what its line holds, and return what each seat's choices cost."""
    # The moves say what every seat did, so the computers' strategies are not needed.
    players = [(name.text(), HUMAN) for name in unjudged.at("names").items()]
    session = empty.with_saved_rules(unjudged).with_players(players, {})
    session.check_seated()
    game = session.new_game()
    for move in unjudged.at("moves").text().split():
        game = game.after(move)
    turns = unjudged.at("on_one_line").members()
    on_one_line = {int(turn): was.value is True for turn, was in turns.items()}
    session = replace(session, finished=game, on_one_line=on_one_line)
    return session.choice_costs(unjudged.at("real_dice").value is True, no_progress)


def _cached_costs() -> dict[str, dict[str, float]]:
    """Return the costs that were worked out earlier, by a hash of their game."""
    stored = cache.fetch(_COSTS_CACHE)
    costs: dict[str, dict[str, float]] = json.loads(stored) if stored else {}
    return costs


def with_costs(context: Context, results: list[Result]) -> list[Result]:
    """Fill in the costs of games that ended before they could be judged. Each is judged once."""
    waiting = [place for place, result in enumerate(results) if result.unjudged]
    if not waiting:
        return results
    results = list(results)
    known = _cached_costs()
    known_before = len(known)
    try:
        with context.progress("Judging your games", "games") as progress:
            for done, place in enumerate(waiting):
                progress(done, len(waiting))
                result = results[place]
                key = hashlib.sha256(repr(result.unjudged).encode()).hexdigest()[:20]
                # A damaged game keeps its score, and just has no cost.
                with suppress(ValueError, KeyError):
                    if key not in known:
                        empty = context.catalog.empty_tables[result.game]
                        known[key] = _judge(empty, Field(result.unjudged))
                    results[place] = result._replace(cost=known[key].get(result.name))
    finally:
        if len(known) > known_before:
            cache.store(_COSTS_CACHE, json.dumps(known).encode())
    return results
