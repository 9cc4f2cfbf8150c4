"""What a table game prints. Each game subclasses `Narrator`, and writes the pieces of text."""

from abc import ABC, abstractmethod

from diceshell.render.layout import Screen, level_includes, shown_names
from diceshell.shell.core.engine import GameInProgress, is_human


class Narrator(ABC):
    """Tells of one game as it stands, in a style and at a `--show` level.

    The methods named `report_...` return a piece if that level includes it, and otherwise "".
    """

    def __init__(self, game: GameInProgress, style: str, show: str) -> None:
        self.game = game
        self.style = style
        self.names = shown_names(game.table.names, style)
        self.gap = "\n"
        """What separates two blocks of output."""
        self.shows_rounds = level_includes(show, "rounds")
        self.shows_turns = level_includes(show, "turns")
        self.shows_games = level_includes(show, "games")
        self.shows_final = level_includes(show, "final")

    @abstractmethod
    def turn(self) -> str:
        """Write the latest finished turn."""

    @abstractmethod
    def round(self) -> str:
        """Write the scores, if the latest turn ended a round."""

    @abstractmethod
    def choice(self) -> str:
        """Show a human, on one line, what they must decide."""

    @abstractmethod
    def ending(self) -> str:
        """Write the result of an automatic game, which the statistics already include."""

    @abstractmethod
    def final(self) -> str:
        """Write the results of all games so far."""

    def ending_for_humans(self, screen: Screen) -> str:
        """Write the winner and the scores of a game with a human, without any statistics."""
        scores = f"Scores: {self.totals()}\n" if len(self.names) > 1 else ""
        return f"{self.winner()}\n{scores}"

    def winner(self) -> str:
        """Say who has the highest total, or what a lone player scored."""
        totals = self.game.totals
        if len(totals) == 1:
            return f"Final score: {totals[0]}"
        seats = zip(self.names, totals, strict=True)
        best = [name for name, total in seats if total == max(totals)]
        return f"Winner: {best[0]}" if len(best) == 1 else f"Tie: {' & '.join(best)}"

    def totals(self) -> str:
        """List each player's total on one line."""
        seats = zip(self.names, self.game.totals, strict=True)
        return ", ".join(f"{name} {total}" for name, total in seats)

    def report_heading(self, number: int) -> str:
        """Open a game."""
        return f"{self.gap}Game {number}\n" if self.shows_games else ""

    def report_turn(self) -> str:
        """Report the turn that has just ended. A human's turn is shown at every level."""
        by_human = is_human(self.game.table, self.game.turns[-1].seat)
        line = self.turn() if self.shows_turns or by_human else ""
        return line + (self.round() if self.shows_rounds else "")

    def report_ending(self) -> str:
        """Close a game."""
        return self.ending() if self.shows_games else ""

    def report_final(self) -> str:
        """Close the run."""
        if not self.shows_final:
            return ""
        return (self.gap if self.shows_games else "") + self.final()
