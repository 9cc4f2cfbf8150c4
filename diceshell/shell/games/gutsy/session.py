"""How the shell plays Gutsy."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Self, cast

from diceshell.common.errors import DiceError, closest_match, quoted, unknown_word_error
from diceshell.common.slow_work import Progress
from diceshell.gutsy.exact import answers
from diceshell.gutsy.game import HOLD, GameInProgress
from diceshell.gutsy.statistics import Statistics, add_counts, no_statistics, summarise
from diceshell.gutsy.strategies.kinds import (
    OPTIMAL,
    STRATEGIES,
    AnyStrategy,
    Strategy,
    parse_strategy,
    rule_strategy,
)
from diceshell.gutsy.table import GOAL, Table
from diceshell.gutsy.turn_chances import check_finishes
from diceshell.shell.core.context import Context
from diceshell.shell.core.session import Move, Session
from diceshell.shell.tables.seating import session_of

NAME = "gutsy"
HOLD_WORDS = ("hold", "h", "bank", "stop")
TWO_PLAYER_NOTE = "Optimal play is exact only for two players; here the leader counts as the rival."


def find_strategy(word: str, defined: Mapping[str, str]) -> Strategy:
    """Return the built-in strategy, or the user's own, that a word names."""
    name = word.strip().lower()
    try:
        return rule_strategy(name, defined[name]) if name in defined else parse_strategy(word)
    except DiceError:
        if closest_match(name, defined):
            raise unknown_word_error("Gutsy strategy", word, defined) from None
        raise


class GutsySession(Session[Table, Statistics, GameInProgress]):
    """A Gutsy table."""

    name = NAME
    strategies = STRATEGIES
    strategy_heading = "Risk Factor"
    strategy_question = "Minimum number to stop in a turn: "

    @classmethod
    def open(cls, goal: int = GOAL, players: Iterable[tuple[str, AnyStrategy]] = ()) -> Self:
        """Return a table before any game."""
        table = Table(players, goal)
        return cls(table, no_statistics(table))

    @property
    def title(self) -> str:
        """The game and its goal."""
        return f"Gutsy to {self.table.goal}"

    @property
    def wins(self) -> Sequence[float]:
        """The games that each seat has won."""
        return self.statistics.wins

    @property
    def seating_note(self) -> str:
        """A caution, when `optimal` first finds itself with more than one rival."""
        seated = self.table.strategies
        is_new = len(seated) == 3 or (len(seated) > 3 and seated[-1] == OPTIMAL)
        return TWO_PLAYER_NOTE if OPTIMAL in seated and is_new else ""

    def with_players(self, players: Iterable[tuple[str, str]], defined: Mapping[str, str]) -> Self:
        """Return a fresh session with these players and the same goal."""
        return self.open(
            self.table.goal, [(name, find_strategy(word, defined)) for name, word in players]
        )

    def strategy_choices(self, defined: Mapping[str, str]) -> Mapping[str, str]:
        """Return the built-in strategies and the user's own, with their meanings."""
        return {**STRATEGIES, **defined}

    def prepare(self, progress: Progress) -> None:
        """Solve optimal play if it is seated, and refuse games that would almost never end."""
        answers.prepare(self.table, progress)
        check_finishes(self.table)

    def new_game(self) -> GameInProgress:
        """Return a game before its first throw."""
        return GameInProgress.start(self.table)

    def throw_move(self, game: GameInProgress) -> Move:
        """Return the move that throws the die."""
        return Move("", 1, f"Face thrown for {self.table.names[game.seat]}: ")

    def automatic_move(self, game: GameInProgress) -> Move:
        """Throw a turn's first die, or let an automatic player decide."""
        return Move(HOLD) if game.faces and game.would_hold else self.throw_move(game)

    def follow_ups(self, game: GameInProgress, faces: Sequence[int], words: str) -> list[Move]:
        """Read the rest of a turn of real dice, such as `3 2 hold`."""
        if words and words.lower() not in HOLD_WORDS:
            raise DiceError(f"after the faces, only hold may follow, not {quoted(words)}")
        moves = [*map(str, faces), *([HOLD] if words else [])]
        for move in moves:
            if not game.faces:
                raise DiceError("a 1 ends the turn, so nothing may follow it")
            if not game.awaits_human and game.would_hold != (move == HOLD):
                does = "holds" if game.would_hold else "throws on"
                raise DiceError(f"{self.table.names[game.seat]} {does} at {game.points}")
            game = game.after(move)
        return list(map(Move, moves))

    def count_game(self, statistics: Statistics, game: GameInProgress) -> Statistics:
        """Return `statistics` with a finished game added."""
        return add_counts(statistics, summarise(self.table, game.turns).statistics)


def current_session(context: Context, command: str) -> GutsySession:
    """Return the current table, which must play Gutsy for this command to work."""
    advice = f"{command} needs a Gutsy table; type new gutsy, then addplayer"
    return cast(GutsySession, session_of(context, NAME, advice))
