"""Reads and writes the records: a file with one JSON line for each game that people finished.

The file is append-only, and each line is added by a single write. So neither a second shell nor a
full disk can damage an earlier line.

Nothing is edited in place. If a game is finished again, for example after `undo`, it gets a new
line with the same id, and readers use the later line. To withdraw a game, a line with its id and no
players is added. docs/files.md describes the format.

A game is *judged* by working out what each person's choices cost compared with best play. That
needs the solver, so a game that ends before the solver has finished is stored as *unjudged*, with
its moves. recorded_games.py judges it later.
"""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from diceshell.common import limits
from diceshell.common.errors import DiceError, cause_of
from diceshell.common.folders import state_folder
from diceshell.common.interrupts import uninterrupted
from diceshell.common.locks import wait_for_lock
from diceshell.common.names import name_key
from diceshell.common.reading import as_file_error
from diceshell.common.slow_work import no_progress
from diceshell.shell.core.context import Context
from diceshell.shell.core.engine import is_human
from diceshell.shell.core.lessons import MOST_LESSONS, Lesson, costs_by_kind, mistakes_among
from diceshell.shell.core.session import Session

_VERSION = 1
# Python's default buffer holds only a few of these lines, which makes reading slower.
_BUFFER = 2**16


class PlayerResult(NamedTuple):
    """One person's result in one recorded game.

    Attributes:
        id: The game's id, which is the same for everyone who played in it.
        time: When the game ended, in ISO 8601 format.
        game: The kind of game: "gutsy" or "scorecard".
        name: The person's name.
        score: Their final total.
        win: 1 for a win, 0 for a loss, a fraction for a tie, and None for a game played alone.
        cost: What their choices cost compared with best play, or None if that is unknown.
        is_assisted: Whether they used `hint` or `undo`.
        is_unjudged: Whether the game ended before its costs could be worked out.
        start: The byte offset of the game's line in the file. The rest of the line is long and
            seldom needed, so it is read again on demand. The offset stays valid because the file is
            append-only.
        later_judgement: For an unjudged game, the result of `judgement_of` once it is known.
    """

    id: str
    time: str
    game: str
    name: str
    score: int
    win: float | None
    cost: float | None
    is_assisted: bool
    is_unjudged: bool
    start: int
    later_judgement: Mapping[str, object] = {}

    @property
    def line(self) -> dict[str, object]:
        """The game's whole JSON object, read again from the file."""
        path = records_path()
        with as_file_error("read", path), path.open("rb") as file:
            file.seek(self.start)
            return dict(json.loads(_text_of(file.readline())))

    @property
    def player(self) -> dict[str, object]:
        """This person's JSON object within the game's line, merged with `later_judgement`."""
        players = self.line["players"]
        assert isinstance(players, list)
        own = next(each for each in players if each["name"] == self.name)
        return {**own, **self.later_judgement}

    @property
    def habits(self) -> dict[str, float]:
        """The total cost of each kind of mistake. It is empty if the record has no such costs."""
        habits = self.player.get("habits")
        pairs = habits.items() if isinstance(habits, dict) else ()
        return {kind: cost for kind, cost in pairs if cost and _is_figure(cost)}


class Records(NamedTuple):
    """The contents of the records file.

    Attributes:
        results: Every person's result in every game, oldest first.
        unreadable: The numbers of the lines that could not be read, counted from 1.
    """

    results: list[PlayerResult]
    unreadable: list[int]


def records_path() -> Path:
    """Return the path of the records file."""
    return state_folder() / "records.jsonl"


# Reading


def _is_figure(value: object) -> bool:
    """Whether a JSON value is null, or a number that is plausible as a score, win or cost."""
    return value is None or (isinstance(value, (int, float)) and 0 <= value < limits.MAX_GAMES)


def _text_of(line: bytes) -> str:
    """Decode a line, dropping the byte order mark that an editor may have added to the file."""
    # The codec utf-8-sig does the same, but takes four times as long.
    return line.decode().removeprefix("\N{BYTE ORDER MARK}")


def _results_on(line: bytes, start: int) -> tuple[str, list[PlayerResult]]:
    """Parse the line at byte offset `start`, and return its game's id and results.

    A damaged line raises one of the built-in errors that `read_records` catches.
    """
    # `json_fields.Field` would give better errors, but is too slow for 100,000 lines.
    game = json.loads(_text_of(line))
    if game["version"] != _VERSION:
        raise ValueError("a newer release wrote this line")
    results = []
    for player in game["players"]:
        result = PlayerResult(
            game["id"],
            game["time"],
            game["game"],
            player["name"],
            player["score"],
            player["win"],
            player["cost"],
            player.get("assisted") is True,
            bool(game.get("unjudged")),
            start,
        )
        has_texts = type(result.id) is type(result.time) is type(result.game) is str
        has_score = type(result.score) is int and _is_figure(result.score)
        has_figures = has_score and _is_figure(result.win) and _is_figure(result.cost)
        if not (has_texts and has_figures and type(result.name) is str):
            raise ValueError("a value has the wrong type")
        results.append(result)
    return game["id"], results


def read_records() -> Records:
    """Read the records file, skipping damaged lines and lines that a later one replaces."""
    by_id: dict[str, list[PlayerResult]] = {}
    unreadable = []
    start = 0
    path = records_path()
    with as_file_error("read", path), suppress(FileNotFoundError), path.open("rb", _BUFFER) as file:
        for number, line in enumerate(file, 1):
            try:
                game_id, results = _results_on(line, start)
                by_id[game_id] = results
            except (ValueError, LookupError, TypeError, RecursionError):
                if line.strip():
                    unreadable.append(number)
            start += len(line)
    return Records([result for results in by_id.values() for result in results], unreadable)


# Writing


def give_run_an_id(context: Context) -> None:
    """Give the current run a random id, if a person is at the prompt and it has none yet.

    A game's id in the records is this id followed by the game's number.
    """
    if context.out.has_person and not context.session.run_id:
        session = replace(context.session, run_id=os.urandom(6).hex())
        context.state = context.state._replace(session=session)


def _append(line: str) -> None:
    """Append a line to the file in a single write, so that it never mixes with another shell's."""
    path = records_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    # Windows appends by seeking and then writing, so two shells could write at the same place.
    with wait_for_lock(path.with_suffix(".lock")), path.open("a+b", buffering=0) as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(0, size - 1))
        # If an earlier write was cut short, start a new line so that this record stays readable.
        start = b"" if file.read(1) in (b"", b"\n") else b"\n"
        data = start + line.encode() + b"\n"
        if file.write(data) != len(data):
            raise OSError("the disk is full")
        os.fsync(file.fileno())


def _share_of_win(totals: list[int], seat: int) -> float | None:
    """Return a seat's share of the win: 1, 0, a fraction for a tie, or None if it played alone."""
    if len(totals) == 1:
        return None
    if totals[seat] < max(totals):
        return 0
    winners = totals.count(totals[seat])
    return 1 if winners == 1 else 1 / winners


def judgement_of(lessons: Sequence[Lesson]) -> dict[str, object]:
    """Summarise one player's costly moves as JSON keys for their record.

    The keys are `cost` (the total), `habits` (the cost of each kind of mistake) and `positions`
    (the costliest mistakes, each with the moves that led to it, for `retry`).
    """
    positions = [
        {"moves": " ".join(lesson.position.moves), "played": lesson.played}
        for lesson in mistakes_among(lessons)[:MOST_LESSONS]
        if len(lesson.position.moves) <= limits.MAX_SAVED_MOVES
    ]
    cost = sum((lesson.cost for lesson in lessons), 0.0)
    return {"cost": cost, "habits": costs_by_kind(lessons), "positions": positions}


def _line_for(session: Session, game_id: str) -> str:
    """Return the JSON line for the game that has just ended.

    This never waits for the solver. If the costs cannot be worked out at once, the game's moves are
    stored under `unjudged`, so that it can be judged later.
    """
    game = session.latest_game
    totals = list(game.totals)
    has_cost = session.can_be_judged and not game.lacks_faces
    must_wait = has_cost and not session.is_solved()
    is_judged = has_cost and not must_wait
    lessons = session.lessons(no_progress) if is_judged else {}
    players = [
        {
            "name": name,
            "score": totals[seat],
            "win": _share_of_win(totals, seat),
            **(judgement_of(lessons[name]) if is_judged else {"cost": None}),
            **({"assisted": True} if seat in session.assisted else {}),
        }
        for seat, name in enumerate(session.table.names)
        if is_human(session.table, seat)
    ]
    line: dict[str, object] = {
        "version": _VERSION,
        "id": game_id,
        "time": datetime.now().astimezone().isoformat(timespec="seconds"),
        "game": session.name,
        "rules": session.encode_rules(),
        "seats": session.players,
        "players": players,
    }
    if must_wait and len(game.moves) <= limits.MAX_SAVED_MOVES:
        line["unjudged"] = {
            **session.encode_rules(),
            "names": session.table.names,
            "moves": " ".join(game.moves),
            "real_dice": session.real_dice,
        }
    return json.dumps(line, separators=(",", ":"))


def _remarks(session: Session, game_id: str) -> Iterator[str]:
    """Yield a message for each person who used help, or beat their best under the same rules."""
    earlier = [
        result
        for result in read_records().results
        if result.game == session.name and result.id != game_id and not result.is_assisted
    ]
    earlier.sort(key=lambda result: result.score, reverse=True)
    rules = session.encode_rules()
    for seat, name in enumerate(session.table.names):
        score = session.latest_game.totals[seat]
        own = (result for result in earlier if name_key(result.name) == name_key(name))
        best = next((result.score for result in own if result.line.get("rules") == rules), None)
        if seat in session.assisted:
            yield f"{name} used hint or undo, so this game is recorded as assisted."
        elif is_human(session.table, seat) and best is not None and score > best:
            yield f"A new best for {name}: {score}, up from {best}."


def _should_record(context: Context, session: Session) -> bool:
    """Whether the table's latest game belongs in the records.

    It does if a human played it at the prompt, not in a script, and no face was rigged.
    """
    is_typed_by_person = context.out.has_person and not context.scripts
    return is_typed_by_person and session.has_human and not session.was_rigged


def add_game(context: Context, session: Session, number: int) -> None:
    """Record game `number`, which has just ended, if it qualifies. Announce any new best score."""
    if not _should_record(context, session):
        return
    game_id = f"{session.run_id}-{number}"
    try:
        with uninterrupted():
            _append(_line_for(session, game_id))
    except OSError as error:
        context.out.tell_person(
            f"This game is not in your records ({cause_of(error)}): {records_path()}"
        )
        return
    with suppress(DiceError):
        for sentence in _remarks(session, game_id):
            context.out.tell_person(sentence)


def withdraw_game(context: Context, session: Session, number: int) -> None:
    """Remove game `number` from the records, because a correction has taken back its ending.

    If the game ends again, `add_game` records it again.
    """
    if not _should_record(context, session):
        return
    line = {"version": _VERSION, "id": f"{session.run_id}-{number}", "players": []}
    try:
        with uninterrupted():
            _append(json.dumps(line, separators=(",", ":")))
    except OSError as error:
        context.out.tell_person(f"Your records still have the old result ({cause_of(error)}).")
