"""Parses the lines of a one-hand Yahtzee log into games, recording what was printed.

Nothing is judged here: checks.py decides whether the games follow the rules.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from diceshell.checker.judging.exercise import Given, Log
from diceshell.checker.judging.yahtzee import patterns
from diceshell.checker.reporting.cases import Case, HasCases
from diceshell.checker.reporting.requirement import NotUnderstood, OtherGame
from diceshell.common.errors import quoted
from diceshell.dice import FACES
from diceshell.yahtzee.hands import LETTERS, ROLLS, Hand

NO_ROLL = "no Yahtzee roll recognised; dice look like (a) 4, and are followed by a hand"
_MOST_ROLLS_KEPT = 100


class Line(NamedTuple):
    """A numbered line, or the part of it that matters."""

    number: int
    text: str


@dataclass
class LoggedRoll:
    """One roll as it was printed, with the hand, question and answer that follow it.

    Attributes:
        faces: Each die's face, by letter.
        lines: The line that shows each die, by letter.
        hand: The line that names the hand, if one was recognised.
        named: The hand named on that line. It is a string for one that this game does not have,
            such as a straight.
        is_renamed: Whether that line uses a name from the assignment's `[hands]`.
        second_hand: A later line that names a different hand for the same dice.
        question: The question about which dice to roll again, if it was asked.
        answer: What was typed at that question, or None if the log does not show it.
        is_followed_by_text: Whether the answer seemed empty, but unrecognised text came on a later
            line. That text may have been the real answer.
        has_remark: Whether anything was printed where the hand belongs, even if not understood.
    """

    faces: dict[str, int] = field(default_factory=dict)
    lines: dict[str, Line] = field(default_factory=dict)
    hand: Line | None = None
    named: Hand | str | None = None
    is_renamed: bool = False
    second_hand: Line | None = None
    question: Line | None = None
    answer: str | None = None
    is_followed_by_text: bool = False
    has_remark: bool = False

    @property
    def first_line(self) -> int:
        """The line on which the dice begin."""
        return next(iter(self.lines.values())).number

    @property
    def last_line(self) -> int:
        """The line on which the dice end."""
        return max(line.number for line in self.lines.values())

    @property
    def is_whole(self) -> bool:
        """Whether the roll has five dice, each from 1 to 6."""
        faces = self.faces.values()
        return len(faces) == len(LETTERS) and all(1 <= face <= 6 for face in faces)


@dataclass
class LoggedGame(HasCases):
    """One game as it was printed.

    Attributes:
        rolls: The rolls, in order.
        number: The game's position among all those that a program played, from 1.
        welcome: The welcome line that began this game, if there was one.
        was_welcomed: Whether a welcome was printed before this game or an earlier one in the log.
        game_over: The line that ended the game, normally GAME OVER.
        answers_follow_questions: Whether an answer was seen on the same line as its question.
        is_cut_short: Whether the run stopped early, so that missing output is not a further fault.
        keeps_score: The first line that suggests a scorecard, which means a different exercise.
        all_faces: A line number to report at, and how often each face fell in the whole log. It is
            set only on the extra, empty game that `read_games` yields last.
    """

    rolls: list[LoggedRoll] = field(default_factory=list)
    number: int = 1
    welcome: Line | None = None
    was_welcomed: bool = False
    game_over: Line | None = None
    answers_follow_questions: bool = False
    is_cut_short: bool = False
    keeps_score: Line | None = None
    all_faces: tuple[int, list[int]] | None = None

    def case_at(self, line: int) -> Case:
        """Return the game, roll and dice that a line belongs to, for describing a fault there."""
        begun = [roll for roll in self.rolls if roll.first_line <= line]
        if not begun:
            return Case(f"game {self.number}")
        roll = begun[-1]
        # A kept die can be wrong only once there has been a roll to keep it from.
        earliest = 2 if line <= roll.last_line else 1
        place = f"game {self.number}, roll {len(begun)}"
        return Case(place, tuple(roll.faces.values()), roll=len(begun), earliest_roll=earliest)


def _add_dice(game: LoggedGame, line: Line) -> bool:
    """Add a line's dice to the current roll or to a new one. Return whether it had any."""
    dice = patterns.dice_of(line.text)
    for letter, face in dice:
        roll = game.rolls[-1] if game.rolls else None
        if not roll or letter in roll.faces or roll.hand or roll.question:
            roll = LoggedRoll()
            game.rolls.append(roll)
        roll.faces[letter] = face
        roll.lines[letter] = line
    return bool(dice)


def _add_hand(roll: LoggedRoll, line: Line, hand_names: Mapping[str, Hand]) -> None:
    """Record the hand that a line names, if any. The assignment's own names are tried first."""
    roll.has_remark = True
    renamed = patterns.renamed_hand(line.text, hand_names)
    roll.is_renamed = renamed is not None
    roll.named = renamed if roll.is_renamed else patterns.named_hand(line.text)
    roll.hand = None if roll.named is None else line


def _is_second_hand(game: LoggedGame, line: Line) -> bool:
    """Whether a line names another hand for the latest roll, as a missing `else` would."""
    hand = patterns.plainly_named_hand(line.text)
    # After the last roll, "Yahtzee" may be the title of a menu.
    may_be_title = hand == Hand.YAHTZEE and len(game.rolls) >= ROLLS
    return hand not in (None, game.rolls[-1].named) and not may_be_title


def _add_line(game: LoggedGame, line: Line, hand_names: Mapping[str, Hand]) -> None:
    """Add a line to a game as an answer, as dice or as a hand, whichever it turns out to be."""
    roll = game.rolls[-1] if game.rolls else None
    if roll and roll.question:
        typed = patterns.typed_letters(line.text)
        if typed is not None:
            roll.answer = typed
            if typed and line.number == roll.question.number:
                game.answers_follow_questions = True
            return
    had_dice = _add_dice(game, line)
    if had_dice or roll is None:
        return
    if not roll.question and not roll.hand:
        _add_hand(roll, line, hand_names)
    elif not roll.question:
        if not roll.second_hand and _is_second_hand(game, line):
            roll.second_hand = line
    elif roll.answer == "":
        if line.number == roll.question.number:
            # Either output ran on after the question, or the answer made no sense.
            roll.answer = None
        elif not line.text.startswith("Dice"):
            roll.is_followed_by_text = True


def _pieces(lines: Iterable[tuple[int, str]], hand_names: Mapping[str, Hand]) -> Iterator[Line]:
    """Yield the lines with spacing normalised, split where more text follows dice or a hand."""
    for number, raw in lines:
        for part in patterns.split_after_dice(" ".join(raw.split())):
            for text in patterns.split_after_hand(part, hand_names):
                yield Line(number, text)


def _without_summary(game: LoggedGame) -> LoggedGame:
    """Drop a fourth "roll" that only repeats the final dice as a summary."""
    if len(game.rolls) == ROLLS + 1:
        final, summary = game.rolls[-2:]
        if summary.faces == final.faces and not final.question:
            game.rolls[-2:] = [final if final.hand else summary]
    return game


def parse_games(
    lines: Iterable[tuple[int, str]], hand_names: Mapping[str, Hand]
) -> Iterator[LoggedGame]:
    """Yield each game as it ends. Some may have no rolls."""
    game = LoggedGame()
    for number, text in _pieces(lines, hand_names):
        if game.keeps_score is None and patterns.KEEPS_SCORE.search(text):
            game.keeps_score = Line(number, text)
        asked = patterns.split_question(text) if game.rolls else None
        if asked:
            question, text = asked
            game.rolls[-1].question = Line(number, question)
            game.rolls[-1].answer = ""
        if patterns.WELCOME.match(text):
            yield _without_summary(game)
            game = LoggedGame(welcome=Line(number, text), was_welcomed=True)
        elif patterns.GAME_OVER.fullmatch(text) or len(game.rolls) > _MOST_ROLLS_KEPT:
            game.game_over = Line(number, text)
            yield _without_summary(game)
            game = LoggedGame(was_welcomed=game.was_welcomed)
        elif text:
            _add_line(game, Line(number, text), hand_names)
    yield _without_summary(game)


def _thrown_faces(game: LoggedGame) -> Iterator[int]:
    """Yield the faces that are known to be newly thrown, so that a kept die counts only once."""
    thrown = LETTERS
    for roll in game.rolls:
        if roll.is_whole:
            yield from (face for letter, face in roll.faces.items() if letter in thrown)
        thrown = roll.answer or ""


def _drop_doubtful_answers(game: LoggedGame) -> None:
    """Change an empty answer to None (unknown) where the real answer may just be missing.

    An empty answer means "keep all five", so assuming one wrongly would blame the program for
    changing kept dice. There are two doubtful cases. With piped input, the log shows no answers at
    all. And if answers appear on a line of their own, unrecognised text after the question may be
    one.
    """
    shows_answers = any(roll.answer for roll in game.rolls)
    for roll in game.rolls:
        is_doubtful = not shows_answers or (
            roll.is_followed_by_text and not game.answers_follow_questions
        )
        if roll.answer == "" and is_doubtful:
            roll.answer = None


def refuse_scorecard(game: LoggedGame) -> None:
    """Raise NotUnderstood for a game that is played with a scorecard."""
    if game.keeps_score:
        number, text = game.keeps_score
        raise NotUnderstood(
            f"it keeps a scorecard (line {number}: {quoted(text)}), and only one-hand Yahtzee is "
            "known; a program for another game can be checked by transcripts"
        )


def read_games(log: Log, given: Given) -> Iterator[LoggedGame]:
    """Yield the games of a log, and then an extra game without rolls that carries `all_faces`.

    Raises:
        OtherGame: If the log has no complete roll with a hand.
        NotUnderstood: If the game is played with a scorecard.
    """
    faces: Counter[int] = Counter()
    last_line = 1
    has_hand = False
    for game in parse_games(log(), given.hand_names):
        if game.rolls:
            refuse_scorecard(game)
            _drop_doubtful_answers(game)
            faces.update(_thrown_faces(game))
            has_hand = has_hand or any(roll.is_whole and roll.hand for roll in game.rolls)
            last_line = game.game_over.number if game.game_over else game.rolls[-1].first_line
            yield game
    if not has_hand:
        raise OtherGame(NO_ROLL)
    yield LoggedGame(all_faces=(last_line, [faces[face] for face in FACES]))
