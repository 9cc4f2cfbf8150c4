"""Connects the scorecard engine to the shell: playing move by move, judging moves, and saving."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from diceshell.common.errors import DiceError, join_words
from diceshell.common.slow_work import Progress
from diceshell.shell.core.context import Context
from diceshell.shell.core.json_fields import Field
from diceshell.shell.core.lessons import CostUnit, Lesson
from diceshell.shell.core.session import Move, RunOutput, Session, Throw
from diceshell.shell.games.five_dice import example_rerolls, is_letters, letters_to_roll
from diceshell.shell.games.scorecard import real_dice
from diceshell.shell.games.scorecard.automatic import AutomaticScorecard
from diceshell.shell.games.scorecard.statistics_text import plain_number
from diceshell.shell.games.scorecard.text import ScorecardNarrator
from diceshell.shell.tables.seating import require_session, strategy_of_level
from diceshell.yahtzee.boxes import BOXES
from diceshell.yahtzee.bulk import simulation
from diceshell.yahtzee.card import HIGHEST_SCORE, JOKER_RULES, UPPER_BONUS, YAHTZEE_BONUS, Position
from diceshell.yahtzee.exact.answers import optimal_mean
from diceshell.yahtzee.game import GameInProgress
from diceshell.yahtzee.hands import LETTERS
from diceshell.yahtzee.rolls import Choice
from diceshell.yahtzee.statistics import Record, Statistics, game_statistics, no_statistics, pool
from diceshell.yahtzee.table import STRATEGIES, Table

NAME = "scorecard"
_OPPONENTS = {
    "beginner": "easy: collects its commonest face, and averages 175",
    "greedy": "normal: thinks only of this turn, and averages 217",
    "optimal": "hard, or computer: perfect play, which averages 255",
}
_LEVELS = {"easy": "beginner", "normal": "greedy", "hard": "optimal", "computer": "optimal"}
_HABITS = {
    "keep": "keeping the wrong dice",
    "box": "scoring in the wrong box",
    "stop": "scoring when a reroll was better",
    "reroll": "rerolling when scoring was better",
}


@dataclass(frozen=True)
class ScorecardSession(Session):
    """A scorecard table. `Session` documents the fields, and what each method is for."""

    table: Table
    statistics: Statistics
    game: GameInProgress | None = None
    finished: GameInProgress | None = None

    name = NAME
    strategies = STRATEGIES
    opponents = _OPPONENTS
    levels = _LEVELS
    turn_examples = "faces as in 26345 ls, or fours 12"
    cost_unit = CostUnit("Points", noun="points")
    habits = _HABITS

    @classmethod
    def open(cls, joker: str = "forced", players: Iterable[tuple[str, str]] = ()) -> Self:
        """Return a new table at which no game has been played."""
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
        seats = [(name, strategy_of_level(word, _LEVELS)) for name, word in players]
        return self.open(self.table.joker, seats)

    def prepare(self, progress: Progress) -> None:
        """Solve the game if an optimal player is seated."""
        simulation.prepare(self.table, progress)

    def new_game(self) -> GameInProgress:
        """Return a game before its first roll."""
        return GameInProgress.start(self.table)

    @property
    def latest_game(self) -> GameInProgress:
        """The game in progress, or else the last one, or else a new one."""
        return self.game or self.finished or self.new_game()

    def automatic_move(self) -> Move:
        """Return the next automatic move: a turn's first roll, or a computer's choice."""
        box, letters = self.latest_game.automatic_move()
        return Move(box) if box else real_dice.roll_move(self.latest_game, letters)

    @property
    def turn_words(self) -> Mapping[str, str]:
        """The open boxes of the player whose turn it is."""
        game = self.latest_game
        return dict.fromkeys(game.cards[game.seat].position.open, "a box, then its points")

    def is_turn(self, line: str) -> bool:
        """Whether a line starts with the name of a box."""
        return real_dice.parse_call(line) is not None

    def read_throw(self, move: Move, rigged: bytes, line: str) -> Throw:
        """Parse a line of real dice, such as `26345`, `26345 ls` or `fours 12`."""
        return real_dice.read_throw(self.latest_game, move, rigged, line)

    def move_to_throw_again(self, made: str) -> Move:
        """Return the move that asks again for the dice of `made`, so that `fix` can replace them.

        For `ace=351` it rolls a, c and e. For a turn that had no faces, it rolls all five.
        """
        letters, is_roll, _ = made.partition("=")
        return real_dice.roll_move(self.latest_game, letters if is_roll else LETTERS)

    def statistics_with_game(self) -> Statistics:
        """Return the statistics with the game that has just ended added."""
        return pool(self.statistics, game_statistics(self.latest_game.cards))

    def narrator(self, style: str, show: str) -> ScorecardNarrator:
        """Return the narrator of the latest game and of the statistics."""
        return ScorecardNarrator(self.latest_game, self.statistics, style, show)

    def prepare_advice(self, progress: Progress) -> None:
        """Solve the game, and build the lookup tables that hints and the coach need."""
        from diceshell.yahtzee.exact.final_scores import box_chances  # NumPy would slow the start.
        from diceshell.yahtzee.solver.for_mean import solution_without_upper_bonus

        optimal_mean(joker=self.table.joker, progress=progress)
        # The results are not used: these calls only fill caches, so any dice will do.
        box_chances(Position(), (1, 1, 2, 3, 6), 2, self.table.joker)
        solution_without_upper_bonus(self.table.joker)

    def read_move(self, line: str) -> Move:
        """Parse a human's move: a box, or the dice to keep or to roll again."""
        game = self.latest_game
        line = line.lower()
        first_word = line.partition(" ")[0]
        if first_word in ("keep", "reroll", "roll") or is_letters(line):
            if not game.rolls.left:
                raise DiceError("no roll is left in this turn; type a box")
            if line == "reroll":
                raise DiceError(
                    f"say which dice, as in {join_words(example_rerolls(game.rolls.dice))}"
                )
            return real_dice.roll_move(game, letters_to_roll(game.rolls.dice, line))
        if line.isdigit() and game.rolls.left:
            raise DiceError(f"{line} could be a box or dice; type a box's name, or keep {line}")
        return real_dice.box_move(game, line)

    def lesson_of(self, move: Move, progress: Progress) -> Lesson | None:
        """Return what a reroll or a box costs in mean points, or None for a best move."""
        from diceshell.shell.games.scorecard.lessons import lesson_from  # It needs NumPy.
        from diceshell.yahtzee.exact.review import judge

        game = self.latest_game
        if move.text in BOXES:
            game.cards[game.seat].position.check_box(move.text, game.rolls.dice, self.table.joker)
            played = Choice(move.text)
        else:
            played = Choice(letters=move.text.removesuffix("="))
        optimal_mean(joker=self.table.joker, progress=progress)
        mistake = judge(game, played, self.real_dice)
        return mistake and lesson_from(mistake)

    def is_solved(self) -> bool:
        """Whether the game is solved under this joker rule, in this shell or in the cache."""
        from diceshell.yahtzee.solver.for_mean import is_solved  # NumPy would slow the start.

        return is_solved(self.table.joker)

    def lessons(self, progress: Progress) -> dict[str, list[Lesson]]:
        """Return, by name, the choices that lowered each human's mean score."""
        from diceshell.shell.games.scorecard.lessons import lesson_from  # It needs NumPy.
        from diceshell.yahtzee.exact.review import review_game

        optimal_mean(joker=self.table.joker, progress=progress)
        reviews = review_game(self.latest_game, self.real_dice)
        return {each.name: list(map(lesson_from, each.mistakes)) for each in reviews}

    def automatic_games(self, output: RunOutput) -> AutomaticScorecard:
        """Return the object that plays whole games at this table without any input."""
        return AutomaticScorecard(self.table, self.statistics, output)

    def encode_rules(self) -> dict[str, object]:
        """Return the rules for a save file, which in this game are just the joker rule."""
        return {"joker": self.table.joker}

    def with_saved_rules(self, saved: Field) -> Self:
        """Return an empty table with the saved joker rule."""
        return self.open(saved.at("joker").choice(JOKER_RULES))

    def encode_statistics(self) -> dict[str, object]:
        """Return the statistics as a JSON object.

        Wins are stored as exact fractions such as "7/2", and scores as (score, times) pairs.
        """
        players = [
            record._asdict() | {"wins": str(record.wins), "scores": sorted(record.scores.items())}
            for record in self.statistics.players
        ]
        return {"games": self.statistics.games, "players": players}

    def decode_statistics(self, saved: Field) -> Statistics:
        """Read statistics from a save file, refusing counts that real games could not produce."""
        games = saved.at("games").number()
        seats = saved.at("players").items(len(self.table.names))
        records = tuple(_decode_record(seat, games) for seat in seats)
        wins = sum(record.wins for record in records)
        saved.require(wins == games, "has wins that do not add up to its games")
        return Statistics(games, records)


def _decode_record(saved: Field, games: int) -> Record:
    """Read one player's statistics from a save file, checking that they fit `games` games."""
    wins = saved.at("wins")
    fraction = re.fullmatch(r"[0-9]{1,80}(/[1-9][0-9]{0,80})?", wins.text())
    wins.require(fraction, "must be a whole number or a fraction such as 7/2")
    pairs = (pair.items(2) for pair in saved.at("scores").items())
    scores = Counter({score.number(0, HIGHEST_SCORE): times.number(1) for score, times in pairs})
    boxes = saved.at("boxes").numbers(len(BOXES))
    upper_bonuses = saved.at("upper_bonuses").number(0, games)
    bonus_games = saved.at("yahtzee_bonuses").number(0, games)
    saved.require(scores.total() == games, "has scores that do not add up to the games")
    # Any points that the boxes and upper bonuses do not explain must be Yahtzee bonuses. A game
    # that has such bonuses has from 1 to 12 of them.
    points = sum(score * times for score, times in scores.items())
    bonuses, left_over = divmod(points - sum(boxes) - UPPER_BONUS * upper_bonuses, YAHTZEE_BONUS)
    saved.require(
        left_over == 0 and bonus_games <= bonuses <= 12 * bonus_games,
        "has boxes and bonuses that do not add up to its scores",
    )
    return Record(Fraction(wins.text()), scores, boxes, upper_bonuses, bonus_games)


def current_session(context: Context, command: str) -> ScorecardSession:
    """Return the current scorecard table, or raise a DiceError saying that `command` needs one."""
    advice = f"{command} needs a scorecard game; yahtzee full starts one"
    return require_session(context, ScorecardSession, advice)
