"""The records: a file with a line for each table game that people finished at the prompt.

Lines are only ever added, each by one write, so neither another shell nor a full disk can harm an
earlier one. A game that is finished again gets a new line with the same id, and the later line
counts. One whose end is taken back gets a line without players. docs/files.md describes the format.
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
# Python's own buffer has room for only a few of these lines, which makes reading slower.
_BUFFER = 2**16


class PlayerResult(NamedTuple):
    """One person's game.

    Attributes:
        id: Shared by all the people in that game.
        win: 1 for a win, a share of that for a tie, and None for a game without a rival.
        cost: What their choices cost, if that is known.
        is_assisted: Whether they used `hint` or `undo`.
        is_unjudged: Whether the game ended before its costs could be worked out.
        start: The byte of the file at which the game's line starts. Its other keys are long and
            seldom needed, so they are read again when asked for. Lines never move.
        later_judgement: The keys that were worked out later for an unjudged game.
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
        """All the keys of the game's line."""
        path = records_path()
        with as_file_error("read", path), path.open("rb") as file:
            file.seek(self.start)
            return dict(json.loads(_text_of(file.readline())))

    @property
    def player(self) -> dict[str, object]:
        """All the keys of this person's part of the line."""
        players = self.line["players"]
        assert isinstance(players, list)
        own = next(each for each in players if each["name"] == self.name)
        return {**own, **self.later_judgement}

    @property
    def habits(self) -> dict[str, float]:
        """What each kind of mistake cost. An older record does not say."""
        habits = self.player.get("habits")
        pairs = habits.items() if isinstance(habits, dict) else ()
        return {kind: cost for kind, cost in pairs if cost and _is_figure(cost)}


class Records(NamedTuple):
    """The results, the oldest first, and the numbers of the lines that could not be read."""

    results: list[PlayerResult]
    unreadable: list[int]


def records_path() -> Path:
    """Return the file of records."""
    return state_folder() / "records.jsonl"


# Reading


def _is_figure(value: object) -> bool:
    """Whether a value is null, or a number that a score, a win or a cost could be."""
    return value is None or (isinstance(value, (int, float)) and 0 <= value < limits.MAX_GAMES)


def _text_of(line: bytes) -> str:
    """Decode a line. An editor may have put a byte order mark before the first."""
    # The codec utf-8-sig does the same, but takes four times as long.
    return line.decode().removeprefix("\N{BYTE ORDER MARK}")


def _results_on(line: bytes, start: int) -> tuple[str, list[PlayerResult]]:
    """Return the id of a line's game and its results, or raise an error if it is damaged."""
    # `Field` would name the fault, but it is too slow for a hundred thousand lines.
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
    """Read the file, leaving out any line that is damaged or that a later one replaces."""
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


def judgement_of(lessons: Sequence[Lesson]) -> dict[str, object]:
    """Return the keys of a player that say what their choices cost, and where."""
    positions = [
        {"moves": " ".join(lesson.position.moves), "played": lesson.played}
        for lesson in mistakes_among(lessons)[:MOST_LESSONS]
        if len(lesson.position.moves) <= limits.MAX_SAVED_MOVES
    ]
    cost = sum((lesson.cost for lesson in lessons), 0.0)
    return {"cost": cost, "habits": costs_by_kind(lessons), "positions": positions}


def _line_for(session: Session, game_id: str) -> str:
    """Return the line of the game that has just been finished."""
    game = session.latest_game
    totals = list(game.totals)
    has_cost = session.can_be_judged and not game.lacks_faces
    must_wait = has_cost and not session.can_judge_at_once()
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
    """Yield a sentence for each person who had help, or beat their best under the same rules."""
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


def _counts(context: Context, session: Session) -> bool:
    """Whether the latest game at a table belongs in the records."""
    is_typed_by_person = context.out.has_person and not context.scripts
    return is_typed_by_person and session.has_human and not session.was_rigged


def add_game(context: Context, session: Session, number: int) -> None:
    """Remember the game that has just ended, if it counts, and mention any new best."""
    if not _counts(context, session):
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
    """Forget a game whose end was a slip. If it ends again, it is remembered again."""
    if not _counts(context, session):
        return
    line = {"version": _VERSION, "id": f"{session.run_id}-{number}", "players": []}
    try:
        with uninterrupted():
            _append(json.dumps(line, separators=(",", ":")))
    except OSError as error:
        context.out.tell_person(f"Your records still have the old result ({cause_of(error)}).")
