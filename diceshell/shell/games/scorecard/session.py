"""How the shell plays scorecard Yahtzee."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Self, cast

from diceshell.common.errors import DiceError
from diceshell.common.slow_work import Progress
from diceshell.render.layout import digits
from diceshell.shell.core.context import Context
from diceshell.shell.core.session import Move, Session
from diceshell.shell.games.five_dice import is_letters
from diceshell.shell.games.scorecard.statistics_text import plain_number
from diceshell.shell.tables.seating import session_of
from diceshell.yahtzee.boxes import parse_box
from diceshell.yahtzee.bulk import simulation
from diceshell.yahtzee.game import GameInProgress
from diceshell.yahtzee.hands import parse_letters
from diceshell.yahtzee.statistics import Statistics, game_statistics, no_statistics, pool
from diceshell.yahtzee.table import STRATEGIES, Table

NAME = "scorecard"


class ScorecardSession(Session[Table, Statistics, GameInProgress]):
    """A scorecard table."""

    name = NAME
    strategies = STRATEGIES

    @classmethod
    def open(cls, joker: str = "forced", players: Iterable[tuple[str, str]] = ()) -> Self:
        """Return a table before any game."""
        table = Table(players, joker)
        return cls(table, no_statistics(table))

    @property
    def title(self) -> str:
        """The game and its joker rule."""
        return f"Scorecard Yahtzee with {self.table.joker} jokers"

    @property
    def wins(self) -> Sequence[float]:
        """The games that each seat has won. A tie splits one win."""
        return [plain_number(record.wins) for record in self.statistics.players]

    def with_players(self, players: Iterable[tuple[str, str]], defined: Mapping[str, str]) -> Self:
        """Return a fresh session with these players and the same joker rule."""
        return self.open(self.table.joker, players)

    def prepare(self, progress: Progress) -> None:
        """Solve the game if an optimal player is seated."""
        simulation.prepare(self.table, progress)

    def new_game(self) -> GameInProgress:
        """Return a game before its first roll."""
        return GameInProgress.start(self.table)

    def roll_move(self, game: GameInProgress, letters: str) -> Move:
        """Return the move that rolls these dice."""
        lying = f" (from {digits(game.rolls.dice)})" if game.rolls.made else ""
        question = f"Faces of {' '.join(letters)} for {self.table.names[game.seat]}{lying}: "
        return Move(f"{letters}=", len(letters), question)

    def automatic_move(self, game: GameInProgress) -> Move:
        """Make a turn's first roll, or let an automatic player decide."""
        box, letters = game.automatic_move()
        return Move(box) if box else self.roll_move(game, letters)

    def follow_ups(self, game: GameInProgress, faces: Sequence[int], words: str) -> list[Move]:
        """Read the box, or the letters to roll again, that follow a human's real dice."""
        if faces:
            return []
        if not game.awaits_human:
            raise DiceError(f"{self.table.names[game.seat]} chooses alone; type only the faces")
        if is_letters(words) and game.rolls.left:
            return [self.roll_move(game, parse_letters(words))]
        box = parse_box(words.lower().removeprefix("score "))
        game.cards[game.seat].position.check_box(box, game.rolls.dice, self.table.joker)
        return [Move(box)]

    def count_game(self, statistics: Statistics, game: GameInProgress) -> Statistics:
        """Return `statistics` with a finished game added."""
        return pool(statistics, game_statistics(game.cards))


def current_session(context: Context, command: str) -> ScorecardSession:
    """Return the current table, which must play the scorecard game for this command to work."""
    advice = f"{command} needs a scorecard game; yahtzee full starts one"
    return cast(ScorecardSession, session_of(context, NAME, advice))
