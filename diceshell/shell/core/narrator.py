"""What a table game prints. Each game writes its `Text`; the `Narrator` picks from it."""

from abc import ABC, abstractmethod
from typing import Generic

from diceshell.render.layout import level_includes, shown_names
from diceshell.shell.core.session import HUMAN, GameT, StatisticsT, TableT


class Text(ABC, Generic[TableT, StatisticsT, GameT]):
    """The pieces of one table's output, in one style."""

    def __init__(self, table: TableT, style: str) -> None:
        self.table = table
        self.style = style
        self.names = shown_names(table.names, style)
        self.gap = "\n"

    def heading(self, number: int) -> str:
        """Write the line that opens a game."""
        return f"{self.gap}Game {number}\n"

    @abstractmethod
    def turn(self, game: GameT) -> str:
        """Write the latest finished turn."""

    def round(self, game: GameT) -> str:
        """Write the scores, if the latest turn ended a round."""
        return ""

    @abstractmethod
    def choice(self, game: GameT) -> str:
        """Show a human what they must decide."""

    @abstractmethod
    def ending(self, game: GameT, pooled: StatisticsT) -> str:
        """Write the result of a game. `pooled` already includes it."""

    @abstractmethod
    def final(self, pooled: StatisticsT) -> str:
        """Write the results of all games so far."""

    def winner(self, game: GameT) -> str:
        """Say who has the highest total in a finished game, or what a lone player scored."""
        if len(self.names) == 1:
            return f"Final score: {game.totals[0]}"
        seats = zip(self.names, game.totals, strict=True)
        best = [name for name, total in seats if total == max(game.totals)]
        return f"Winner: {best[0]}" if len(best) == 1 else f"Tie: {' & '.join(best)}"

    def totals(self, game: GameT) -> str:
        """List each player's total on one line."""
        seats = zip(self.names, game.totals, strict=True)
        return ", ".join(f"{name} {total}" for name, total in seats)


class Narrator(Generic[TableT, StatisticsT, GameT]):
    """Returns the pieces of a game's text that a `--show` level includes, and otherwise ""."""

    def __init__(self, text: Text[TableT, StatisticsT, GameT], show: str) -> None:
        self.text = text
        self.shows_rounds = level_includes(show, "rounds")
        self.shows_turns = level_includes(show, "turns")
        self.shows_games = level_includes(show, "games")
        self.shows_final = level_includes(show, "final")

    def heading(self, number: int) -> str:
        """Open a game."""
        return self.text.heading(number) if self.shows_games else ""

    def move(self, before: GameT, after: GameT) -> str:
        """Report a move if it ended a turn. A human's turn is shown at every level."""
        if len(after.turns) == len(before.turns):
            return ""
        by_human = str(self.text.table.strategies[before.seat]) == HUMAN
        line = self.text.turn(after) if self.shows_turns or by_human else ""
        return line + (self.text.round(after) if self.shows_rounds else "")

    def ending(self, game: GameT, pooled: StatisticsT) -> str:
        """Close a game."""
        return self.text.ending(game, pooled) if self.shows_games else ""

    def final(self, pooled: StatisticsT) -> str:
        """Close the run."""
        if not self.shows_final:
            return ""
        return (self.text.gap if self.shows_games else "") + self.text.final(pooled)
