"""Turns the lines of a one-hand Yahtzee log into games. It judges nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from diceshell.checker.exercise import Given, Log
from diceshell.checker.requirement import OtherGame
from diceshell.checker.yahtzee import patterns
from diceshell.checker.yahtzee.events import Game, Line, Roll
from diceshell.dice import FACES
from diceshell.yahtzee.hands import LETTERS, Hand

NO_ROLL = "no Yahtzee roll recognised; dice look like (a) 4, and are followed by a hand"
_MOST_ROLLS_KEPT = 100


def _add_dice(game: Game, line: Line) -> bool:
    """Add a line's dice to the current roll or to a new one. Return whether it had any."""
    dice = patterns.dice_of(line.text)
    for letter, face in dice:
        roll = game.rolls[-1] if game.rolls else None
        if not roll or letter in roll.faces or roll.hand or roll.question:
            game.rolls.append(roll := Roll())
        roll.faces[letter], roll.lines[letter] = face, line
    return bool(dice)


def _add_line(game: Game, line: Line, hand_names: Mapping[str, Hand]) -> None:
    """Add an answer, dice or a hand."""
    roll = game.rolls[-1] if game.rolls else None
    if roll and roll.question and (typed := patterns.typed_letters(line.text)) is not None:
        roll.answer = typed
        if typed and line.number == roll.question.number:
            game.answers_follow_questions = True
    elif _add_dice(game, line) or roll is None:
        return
    elif not roll.question and not roll.hand:
        renamed = patterns.renamed_hand(line.text, hand_names)
        roll.is_renamed = renamed is not None
        roll.named = renamed if roll.is_renamed else patterns.named_hand(line.text)
        roll.hand = None if roll.named is None else line
    elif roll.question and roll.answer == "":
        if line.number == roll.question.number:
            # Either output ran on after the question, or the answer made no sense.
            roll.answer = None
        elif not line.text.startswith("Dice"):
            roll.is_followed_by_text = True


def _pieces(lines: Iterable[tuple[int, str]], hand_names: Mapping[str, Hand]) -> Iterator[Line]:
    """Yield the lines with single spaces. A hand that runs on into the next text is split off."""
    for number, raw in lines:
        for text in patterns.split_after_hand(" ".join(raw.split()), hand_names):
            yield Line(number, text)


def parse_games(lines: Iterable[tuple[int, str]], hand_names: Mapping[str, Hand]) -> Iterator[Game]:
    """Yield each game as it ends. Some may have no rolls."""
    game = Game()
    for number, text in _pieces(lines, hand_names):
        asked = patterns.split_question(text) if game.rolls else None
        if asked:
            game.rolls[-1].question, game.rolls[-1].answer = Line(number, asked[0]), ""
            text = asked[1]
        if patterns.WELCOME.match(text):
            yield game
            game = Game(welcome=Line(number, text), was_welcomed=True)
        elif patterns.GAME_OVER.fullmatch(text) or len(game.rolls) > _MOST_ROLLS_KEPT:
            game.game_over = Line(number, text)
            yield game
            game = Game(was_welcomed=game.was_welcomed)
        elif text:
            _add_line(game, Line(number, text), hand_names)
    yield game


def _thrown_faces(game: Game) -> Iterator[int]:
    """Yield the faces that were thrown, leaving out those that were only kept."""
    thrown = LETTERS
    for roll in game.rolls:
        if roll.is_whole:
            yield from (face for letter, face in roll.faces.items() if letter in thrown)
        thrown = roll.answer or ""


def _drop_doubtful_answers(game: Game) -> None:
    """Forget the empty answers that may really be unseen ones.

    A piped run shows no answers. And where answers stand on a line of their own, and not after
    the question, any text there may be an answer that could not be read.
    """
    shows_answers = any(roll.answer for roll in game.rolls)
    for roll in game.rolls:
        is_doubtful = not shows_answers or (
            roll.is_followed_by_text and not game.answers_follow_questions
        )
        if roll.answer == "" and is_doubtful:
            roll.answer = None


def read_games(log: Log, given: Given) -> Iterator[Game]:
    """Yield the games of a log, and then one without rolls that holds the counts of faces."""
    faces: Counter[int] = Counter()
    last_line, has_hand = 1, False
    for game in parse_games(log(), given.hand_names):
        if game.rolls:
            _drop_doubtful_answers(game)
            faces.update(_thrown_faces(game))
            has_hand = has_hand or any(roll.is_whole and roll.hand for roll in game.rolls)
            last_line = game.game_over.number if game.game_over else game.rolls[-1].first_line
            yield game
    if not has_hand:
        raise OtherGame(NO_ROLL)
    yield Game(all_faces=(last_line, [faces[face] for face in FACES]))
