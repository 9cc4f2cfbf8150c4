"""Connects the Gutsy engine to the shell: playing move by move, judging moves, and saving."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from diceshell.common.errors import DiceError, closest_match, unknown_word_error
from diceshell.common.limits import MAX_COMPARED, MAX_GOAL, MAX_SOLVED_GOAL
from diceshell.common.slow_work import Progress
from diceshell.gutsy.exact import answers
from diceshell.gutsy.exact.review import judge, review_game
from diceshell.gutsy.game import HOLD, GameInProgress
from diceshell.gutsy.statistics import (
    Statistics,
    add_counts,
    no_statistics,
    summarise,
    win_without_faces,
)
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
from diceshell.shell.core.json_fields import Field
from diceshell.shell.core.lessons import CostUnit, Lesson
from diceshell.shell.core.session import Move, RunOutput, Session, Throw
from diceshell.shell.core.state import State
from diceshell.shell.games.gutsy import real_dice
from diceshell.shell.games.gutsy.automatic import AutomaticGutsy
from diceshell.shell.games.gutsy.lessons import lesson_from
from diceshell.shell.games.gutsy.real_dice import HOLD_WORDS, THROW_WORDS
from diceshell.shell.games.gutsy.text import GutsyNarrator
from diceshell.shell.tables.seating import require_session, strategy_of_level

NAME = "gutsy"
TWO_PLAYER_NOTE = "Optimal play is exact only for two players; here the leader counts as the rival."
_OPPONENTS = {
    "5": "very easy: wins 8% of games against perfect play",
    "10": "easy: wins 29% of games against perfect play",
    "20": "normal: wins 44% of games against perfect play",
    "hold20": "good: wins 46% of games against perfect play",
    "pace": "strong: wins 49.5% of games against perfect play",
    "optimal": "hard, or computer: perfect play",
}
_LEVELS = {"easy": "10", "normal": "20", "hard": "optimal", "computer": "optimal"}
_HABITS = {"held": "holding too early", "threw": "throwing once too often"}


def find_strategy(word: str, defined: Mapping[str, str]) -> Strategy:
    """Return the strategy that a word names: one of the user's own, a level, or a built-in one.

    `defined` maps the names of the user's own strategies to their rules, and is tried first.
    """
    name = word.strip().lower()
    if name in defined:
        return rule_strategy(name, defined[name])
    try:
        return parse_strategy(strategy_of_level(word, _LEVELS))
    except DiceError:
        if closest_match(name, defined):
            raise unknown_word_error("Gutsy strategy", word, defined) from None
        raise


@dataclass(frozen=True)
class GutsySession(Session):
    """A Gutsy table. `Session` documents the fields, and what each method is for."""

    table: Table
    statistics: Statistics
    game: GameInProgress | None = None
    finished: GameInProgress | None = None

    name = NAME
    strategies = STRATEGIES
    opponents = _OPPONENTS
    levels = _LEVELS
    turn_examples = "faces as in 4 3 2 hold, or bank 23"
    cost_unit = CostUnit("Chance to win", scale=100, sign="%")
    habits = _HABITS
    strategy_heading = "Risk Factor"
    strategy_question = "Minimum number to stop in a turn: "

    @classmethod
    def open(cls, goal: int = GOAL, players: Iterable[tuple[str, AnyStrategy]] = ()) -> Self:
        """Return a new table at which no game has been played."""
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
        """A warning that `optimal` is exact only for two players, or "" if none is needed.

        It is given when a third player joins a table that has `optimal`, and when `optimal` joins a
        larger table.
        """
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
        """Solve the game if `optimal` is seated, and refuse games that would almost never end."""
        answers.prepare(self.table, progress)
        check_finishes(self.table)

    def new_game(self) -> GameInProgress:
        """Return a game before its first throw."""
        return GameInProgress.start(self.table)

    @property
    def latest_game(self) -> GameInProgress:
        """The game in progress, or else the last one, or else a new one."""
        return self.game or self.finished or self.new_game()

    def throw_move(self) -> Move:
        """Return the move that throws the die."""
        name = self.table.names[self.latest_game.seat]
        return Move("", dice=1, question=f"Face thrown for {name}: ")

    def automatic_move(self) -> Move:
        """Return the next automatic move: a turn's first throw, or a computer's choice."""
        game = self.latest_game
        return Move(HOLD) if game.faces and game.would_hold else self.throw_move()

    @property
    def turn_words(self) -> Mapping[str, str]:
        """The word that starts a turn without faces."""
        return {"bank": "a whole turn's total, as in bank 23"}

    def is_turn(self, line: str) -> bool:
        """Whether a line starts with a word for throwing or holding."""
        return real_dice.is_turn(line)

    def read_throw(self, move: Move, rigged: bytes, line: str) -> Throw:
        """Parse a line of real dice, such as `4`, `4 3 2 hold` or `bank 23`."""
        return real_dice.read_throw(self.latest_game, move, rigged, line)

    def move_to_throw_again(self, made: str) -> Move:
        """Return the move that throws the die. All Gutsy throws are alike, so `made` is unused."""
        return self.throw_move()

    def statistics_with_game(self) -> Statistics:
        """Return the statistics with the game that has just ended added."""
        game = self.latest_game
        if game.lacks_faces:
            return add_counts(self.statistics, win_without_faces(self.table, game.turns[-1].seat))
        return add_counts(self.statistics, summarise(self.table, game.turns).statistics)

    def narrator(self, style: str, show: str) -> GutsyNarrator:
        """Return the narrator of the latest game and of the statistics."""
        return GutsyNarrator(self.latest_game, self.statistics, style, show)

    def prepare_advice(self, progress: Progress) -> None:
        """Solve the game to this goal, if it can be solved."""
        if self.can_be_judged:
            OPTIMAL.stop_table(self.table.goal, progress)

    @property
    def can_be_judged(self) -> bool:
        """Whether the goal is low enough to solve."""
        return self.table.goal <= MAX_SOLVED_GOAL

    def is_solved(self) -> bool:
        """Whether this process has already solved the game for this goal."""
        from diceshell.gutsy.strategies.optimal import solution  # NumPy would slow the start.

        return solution.knows(self.table.goal)

    def read_move(self, line: str) -> Move:
        """Parse a word for throwing or holding."""
        if line.lower() in HOLD_WORDS:
            return Move(HOLD)
        if line.lower() in (*THROW_WORDS, "roll"):
            return self.throw_move()
        raise DiceError("type throw or hold")

    def lesson_of(self, move: Move, progress: Progress) -> Lesson | None:
        """Return what a throw or hold costs against the leading rival, or None for a best move."""
        mistake = judge(self.latest_game, move.text, progress)
        return mistake and lesson_from(mistake)

    def lessons(self, progress: Progress) -> dict[str, list[Lesson]]:
        """Return, by name, the choices that lowered each human's chance to win."""
        reviews = review_game(self.latest_game, progress)
        return {each.name: list(map(lesson_from, each.mistakes)) for each in reviews}

    def automatic_games(self, output: RunOutput) -> AutomaticGutsy:
        """Return the object that plays whole games at this table without any input."""
        return AutomaticGutsy(self.table, self.statistics, output)

    def encode_rules(self) -> dict[str, object]:
        """Return the rules for a save file, which in Gutsy are just the goal."""
        return {"goal": self.table.goal}

    def with_saved_rules(self, saved: Field) -> Self:
        """Return an empty table with the saved goal."""
        return self.open(saved.at("goal").number(1, MAX_GOAL))

    def encode_statistics(self) -> dict[str, object]:
        """Return the statistics as a JSON object, with a key for each count."""
        counts = self.statistics
        return counts._asdict() | {"games_without_faces": counts.games_without_faces}

    def decode_statistics(self, saved: Field) -> Statistics:
        """Read statistics from a save file, refusing counts that real games could not produce."""
        seats = len(self.table.players)
        games = saved.at("games").number()
        winner_throws = saved.at("winner_throws").number()
        faces = saved.at("faces").numbers(6)
        wins = saved.at("wins").numbers(seats)
        throws = saved.at("throws").numbers(seats)
        reached = saved.at("reached").numbers(seats)
        saved.require(sum(wins) == games, "has wins that do not add up to its games")
        saved.require(sum(faces) == sum(throws), "has faces that do not add up to its throws")
        counts = Statistics(games, faces, wins, throws, reached, winner_throws)
        if saved.has("games_without_faces"):
            counts.games_without_faces = saved.at("games_without_faces").number(0, games)
        # Each win needs a banked turn, but games without faces count only towards the wins.
        fewest_banked = [won - counts.games_without_faces for won in wins]
        saved.require(
            all(fewest_banked[seat] <= reached[seat] <= throws[seat] for seat in range(seats)),
            "has more wins than banked turns, or more of those than throws",
        )
        counted = counts.games_with_faces
        saved.require(
            counted <= winner_throws <= sum(throws) and (counted or not sum(throws)),
            "has throws that do not fit its games",
        )
        return counts


def current_session(context: Context, command: str) -> GutsySession:
    """Return the current Gutsy table, or raise a DiceError saying that `command` needs one."""
    advice = f"{command} needs a Gutsy table; type new gutsy, then addplayer"
    return require_session(context, GutsySession, advice)


def encode_strategies(state: State) -> dict[str, object]:
    """Return the user's own strategies as a JSON key for a save file."""
    return {"strategies": state.strategies}


def decode_strategies(saved: Field, state: State) -> State:
    """Return `state` with the user's strategies from a save file. Save format 1 has none."""
    if saved.at("format").number() < 2:
        return state
    rules = saved.at("strategies").members()
    saved.at("strategies").require(len(rules) <= MAX_COMPARED, f"holds over {MAX_COMPARED} rules")
    checked = [rule_strategy(name, rule.text()) for name, rule in rules.items()]
    return state._replace(strategies={each.word: each.kind.summary for each in checked})
