"""Saves an unfinished table game automatically, so that `resume` can continue it later.

Each game has two files in the state folder. `ID.json` is an ordinary save. `ID.txt` describes the
game in one line, which may be followed by the lines `untouched` and `coach on`. A shell locks the
`.txt` file of its own game, so that no other shell offers or overwrites that game. The operating
system releases the lock when the shell ends, even after a crash.

A game is untouched if it was started but nobody has played anything yet. Only the latest untouched
game is kept. Any other game is kept until it is finished or discarded.
"""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

from diceshell.common.errors import DiceError, cause_of
from diceshell.common.locks import LOCKED, open_locked
from diceshell.common.reading import printable
from diceshell.common.writing import Destination, write_file
from diceshell.shell.core.state import State

_DRAFT_SECONDS = 3600
_COACH_LINE = b"\ncoach on"
_UNTOUCHED_LINE = b"\nuntouched"


class UnfinishedGame(NamedTuple):
    """An unfinished game that no shell is playing.

    Attributes:
        save: The path of its `.json` file.
        description: One line that says how the game stands.
        is_untouched: Whether it was only started, and never played.
    """

    save: Path
    description: str
    is_untouched: bool


def _is_untouched(state: State) -> bool:
    """Whether a state has no human moves, no typed dice and no finished games."""
    session = state.session
    assert session is not None
    has_moves = session.undo is not None or session.typed is not None
    return not (has_moves or session.statistics.games or state.side_results)


def _delete(save: Path) -> None:
    """Delete a save and its description, ignoring any failure."""
    for path in (save, save.with_suffix(".txt")):
        with suppress(OSError):
            path.unlink()


class Autosave:
    """Maintains this shell's automatic save, and finds the saves that other shells left.

    Args:
        folder: Where the saves are kept.
        snapshot: Returns a state's save file and its one-line description.
        warn: Prints a warning. It is called only for the first save that fails.

    Attributes:
        saved_state: The state that was last saved successfully, if any.
    """

    def __init__(
        self,
        folder: Path,
        snapshot: Callable[[State], tuple[bytes, str]],
        warn: Callable[[str], None],
    ) -> None:
        self._folder = folder
        self._snapshot = snapshot
        self._warn = warn
        self._save = self._new_path()
        self._description: IO[bytes] | None = None
        self._warned = False
        self.saved_state: State | None = None
        self._saved_coaching = False

    def _new_path(self) -> Path:
        return self._folder / f"{os.urandom(6).hex()}.json"

    def left_games(self) -> list[UnfinishedGame]:
        """Return the games that no shell is using: the newest first, but untouched ones last."""
        games = []
        for save in self._folder.glob("*.json"):
            with suppress(OSError), open_locked(save.with_suffix(".txt"), "r+b") as file:
                text = file.read()
                description = printable(text.partition(b"\n")[0].decode(errors="replace"))
                game = UnfinishedGame(save, description[:500], _UNTOUCHED_LINE in text)
                games.append((game.is_untouched, -save.stat().st_mtime_ns, game))
        return [game for *_, game in sorted(games)]

    def games_to_resume(self) -> list[UnfinishedGame]:
        """Return `left_games()`. If it is empty, raise a DiceError that explains why."""
        if left := self.left_games():
            return left
        for save in set(self._folder.glob("*.json")) - {self._save}:
            try:
                open_locked(save.with_suffix(".txt"), "r+b").close()
            except LOCKED:
                raise DiceError(
                    "your unfinished game is open in another shell; "
                    "carry on there, or quit that shell and type resume again"
                ) from None
            except OSError as error:
                raise DiceError(f"cannot resume {save}: {cause_of(error)}; try load") from None
        if self._description is not None:
            raise DiceError("the only unfinished game is the one that this shell is playing")
        raise DiceError("no game is waiting; there is no unfinished table game")

    def adopt(self, save: Path) -> None:
        """Lock an existing save and use it from now on, deleting this shell's previous one."""
        try:
            description = open_locked(save.with_suffix(".txt"), "r+b")
        except OSError:
            raise DiceError("another shell has just resumed that game") from None
        self._forget()
        self._save = save
        self._description = description

    def had_coach(self) -> bool:
        """Whether the coach was on in the game that has just been adopted."""
        assert self._description is not None
        return self._description.read().endswith(_COACH_LINE)

    def set_aside(self, save: Path) -> Path:
        """Rename a save that cannot be loaded, so it is not offered again. Return its new path."""
        kept = save.replace(save.with_suffix(".unreadable"))
        _delete(save)
        return kept

    def update(self, state: State, coaching: bool) -> None:
        """Save the state if it has an unfinished table game, and otherwise delete the save."""
        if not (state.session and state.session.game is not None):
            self._forget()
        elif state is not self.saved_state or coaching != self._saved_coaching:
            try:
                data, description = self._snapshot(state)
                untouched = _UNTOUCHED_LINE if _is_untouched(state) else b""
                coach = _COACH_LINE if coaching else b""
                self._write(data, description.encode() + untouched + coach)
                self.saved_state = state
                self._saved_coaching = coaching
            except (OSError, DiceError) as error:
                if not self._warned:
                    self._warn(
                        f"this game is not saved as you play ({cause_of(error)}); use save FILE"
                    )
                self._warned = True

    def _write(self, data: bytes, description: bytes) -> None:
        """Write the save and its description. The first write also takes the lock."""
        if self._description is None:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._prune()
            self._description = open_locked(self._save.with_suffix(".txt"), "wb")
        write_file(Destination(self._save, keeps_spare=False), data)
        self._description.seek(0)
        self._description.write(description)
        self._description.truncate()

    def _prune(self) -> None:
        """Delete earlier untouched games, and old temporary files left by killed shells."""
        for game in self.left_games():
            if game.is_untouched:
                _delete(game.save)
        for draft in self._folder.glob(".*.part"):
            with suppress(OSError):
                if time.time() - draft.stat().st_mtime > _DRAFT_SECONDS:
                    draft.unlink()

    def _forget(self) -> None:
        """Delete this shell's save."""
        if self._description is not None:
            self._description.close()
            _delete(self._save)
            self._save = self._new_path()
            self._description = None
            self.saved_state = None
