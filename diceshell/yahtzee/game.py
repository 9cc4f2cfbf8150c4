"""The scorecard game, a move at a time."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from diceshell.common.errors import DiceError, quoted
from diceshell.common.history import History
from diceshell.dice import GameDice, checked_game_dice
from diceshell.yahtzee.beginner import BEGINNER, choose_move
from diceshell.yahtzee.boxes import BOXES
from diceshell.yahtzee.card import Card, Score
from diceshell.yahtzee.hands import LETTERS, roll_one_die
from diceshell.yahtzee.rolls import Choice, Rolls
from diceshell.yahtzee.table import Table, check_automatic


class Turn(NamedTuple):
    """A finished turn, and the player's total after it. A turn without faces has no rolls."""

    seat: int
    rolls: Rolls
    score: Score
    total: int

    def moves(self) -> list[str]:
        """Write the turn down as `GameInProgress.after` takes it."""
        if not self.rolls.made:
            return [turn_without_faces(self.score.box, self.score.points)]
        return [*self.rolls.moves(), self.score.box]


def turn_without_faces(box: str, points: int) -> str:
    """Write the move of a human who gives only a box and its points, such as `fours:12`."""
    return f"{box}:{points}"


class GameInProgress(NamedTuple):
    """The moves so far, the turns and cards that they make, and the turn being played."""

    table: Table
    cards: tuple[Card, ...]
    moves: History[str] = History()
    turns: History[Turn] = History()
    rolls: Rolls = Rolls()

    @classmethod
    def start(cls, table: Table) -> "GameInProgress":
        """Return a game before its first roll."""
        return cls(table, (Card(),) * len(table.names))

    @property
    def seat(self) -> int:
        """Whose turn it is."""
        return len(self.turns) % len(self.cards)

    @property
    def round(self) -> int:
        """The round being played, counted from 1."""
        return len(self.turns) // len(self.cards) + 1

    @property
    def thrown(self) -> int:
        """How many dice this turn has thrown."""
        return self.rolls.thrown

    @property
    def totals(self) -> list[int]:
        """Each seat's points so far."""
        return [card.total for card in self.cards]

    @property
    def over(self) -> bool:
        """Whether every box is filled."""
        return self.round > len(BOXES)

    @property
    def awaits_human(self) -> bool:
        """Whether a human must now reroll or score."""
        return bool(self.rolls.made) and self.table.strategies[self.seat] == "human"

    @property
    def lacks_faces(self) -> bool:
        """Whether any turn was given by its points alone."""
        return any(not turn.rolls.made for turn in self.turns)

    @property
    def scores(self) -> list[Score]:
        """What each legal box would bring now."""
        if not self.rolls.made:
            return []
        return self.cards[self.seat].position.scores(self.rolls.dice, self.table.joker)

    def ranked_moves(self, strategy: str = "optimal") -> list[tuple[Choice, float]]:
        """Return the legal moves with their values to a player of this strategy, best first."""
        from diceshell.yahtzee.solver.coach import rank_moves  # NumPy would slow the start.

        position = self.cards[self.seat].position
        return rank_moves(strategy, self.table.joker, position, self.rolls.dice, self.rolls.left)

    def automatic_move(self) -> Choice:
        """Return the next move where no human decides: the first roll, or a strategy's choice."""
        if not self.rolls.made:
            return Choice(letters=LETTERS)
        strategy = self.table.strategies[self.seat]
        if strategy == BEGINNER:
            return choose_move(self.rolls.dice, self.rolls.left, self.scores)
        best, _ = self.ranked_moves(strategy)[0]
        return best

    def without_rerolls(self) -> "GameInProgress":
        """Return the game with the same dice, and with the rest of the turn's rolls used up."""
        game = self
        while game.rolls.left:
            game = game.after("=")
        return game

    def _write_down(self, score: Score) -> "GameInProgress":
        """Return the game after the turn has ended with this score."""
        cards = list(self.cards)
        cards[self.seat] = Card((*cards[self.seat].scores, score))
        turn = Turn(self.seat, self.rolls, score, cards[self.seat].total)
        return GameInProgress(self.table, tuple(cards), self.moves, self.turns.plus(turn))

    def after(self, move: str) -> "GameInProgress":
        """Return the game after a move, or raise DiceError if it is not legal.

        A move is a roll such as `cde=454`, a box for the dice that lie, or a human's whole turn
        without faces, such as `fours:12`.
        """
        game = self._replace(moves=self.moves.plus(move))
        box, _, points = move.partition(":")
        if box not in BOXES and not self.over:
            return game._replace(rolls=self.rolls.after(move))
        position = self.cards[self.seat].position
        if move in BOXES and self.rolls.made:
            position.check_box(box, self.rolls.dice, self.table.joker)
            return game._write_down(position.score(box, self.rolls.dice))
        starts_humans_turn = not self.rolls.made and self.table.strategies[self.seat] == "human"
        if starts_humans_turn and not self.over and re.fullmatch("[0-9]{1,3}", points):
            return game._write_down(position.score_without_faces(box, int(points)))
        raise DiceError(f"{quoted(move)} is not a legal move at its place in the game")


def play_game(table: Table, dice: Iterable[int] | GameDice) -> tuple[Card, ...]:
    """Play one scorecard game.

    Args:
        table: The players, who must all be automatic.
        dice: From `dice.seeded_game`, or a list of the faces to throw.

    Returns:
        Each seat's finished card.

    Raises:
        DiceError: If a human is seated, or the dice run out.
    """
    check_automatic(table)
    game = GameInProgress.start(table)
    dice_by_turn = checked_game_dice(dice)
    while not game.over:
        faces = next(dice_by_turn)
        choice = game.automatic_move()
        while choice.box is None:
            thrown = "".join(str(roll_one_die(faces)) for _ in choice.letters)
            game = game.after(f"{choice.letters}={thrown}")
            choice = game.automatic_move()
        game = game.after(choice.box)
    return game.cards
