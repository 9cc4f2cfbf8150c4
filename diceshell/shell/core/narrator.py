"""The base class for a table game's printed text. Each game has its own `Narrator` subclass."""

from abc import ABC, abstractmethod

from diceshell.render.layout import Screen, level_includes, shown_names
from diceshell.shell.core.engine import GameInProgress, is_human


class Narrator(ABC):
    """Produces the text that describes a game, in a given style and at a `--show` level.

    The methods return text, and print nothing. Those named `report_...` return "" if the `--show`
    level leaves their text out.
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
        """Return the text for the latest finished turn."""

    @abstractmethod
    def round(self) -> str:
        """Return the scores if the latest turn ended a round, and otherwise ""."""

    @abstractmethod
    def choice(self) -> str:
        """Return one line that tells a human what they must decide."""

    @abstractmethod
    def ending(self) -> str:
        """Return the result of an automatic game. The statistics already include that game."""

    @abstractmethod
    def final(self) -> str:
        """Return the results of all the games so far."""

    def ending_for_humans(self, screen: Screen) -> str:
        """Return the winner and the scores of a game with a human, without any statistics."""
        scores = f"Scores: {self.totals()}\n" if len(self.names) > 1 else ""
        return f"{self.winner()}\n{scores}"

    def winner(self) -> str:
        """Return a line that names the winner or the tied players, or a lone player's score."""
        totals = self.game.totals
        if len(totals) == 1:
            return f"Final score: {totals[0]}"
        seats = zip(self.names, totals, strict=True)
        best = [name for name, total in seats if total == max(totals)]
        return f"Winner: {best[0]}" if len(best) == 1 else f"Tie: {' & '.join(best)}"

    def totals(self) -> str:
        """Return each player's total on one line, as in "AMY 40, BEN 23"."""
        seats = zip(self.names, self.game.totals, strict=True)
        return ", ".join(f"{name} {total}" for name, total in seats)

    def report_heading(self, number: int) -> str:
        """Return the heading that starts a game, such as "Game 3"."""
        return f"{self.gap}Game {number}\n" if self.shows_games else ""

    def report_turn(self) -> str:
        """Return the text for the turn that just ended. A human's is shown at every level."""
        by_human = is_human(self.game.table, self.game.turns[-1].seat)
        line = self.turn() if self.shows_turns or by_human else ""
        return line + (self.round() if self.shows_rounds else "")

    def report_ending(self) -> str:
        """Return the text that ends a game."""
        return self.ending() if self.shows_games else ""

    def report_final(self) -> str:
        """Return the final results that end a run."""
        if not self.shows_final:
            return ""
        return (self.gap if self.shows_games else "") + self.final()
