"""Answers a Gutsy program's opening questions.

The program should ask about four *topics*: the number of players, the number of games, and each
player's name and risk factor. A question's topic is recognised by its key words, so the questions
can come in any order and any wording.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from diceshell.checker.judging.gutsy import patterns
from diceshell.checker.reporting.requirement import NotUnderstood
from diceshell.checker.running.lines import cleaned, quote
from diceshell.checker.running.run import ENOUGH, PUZZLED, Reply, Run
from diceshell.checker.running.small_talk import (
    QUESTION_END,
    assigned_answer,
    is_looping,
    is_worded_question,
    small_talk,
)

_TOPICS = {
    "risk": r"risk|stop|min\w+m|factor",
    "name": r"name",
    "games": r"\bgames\b|(?:how many|number of) (?:times|rounds|matches|simulations)",
    "players": r"\bplayers\b|how many people",
}
_NAME_AND_RISK = "name and risk"
# For example, `Enter name and risk factor:`.
_ASKS_BOTH = re.compile(rf"\bname\b.{{0,20}}\band\b.{{0,20}}(?:{_TOPICS['risk']})", re.IGNORECASE)


def _topic(line: str) -> str | None:
    """Return a question's topic, or None. Of several questions on a line, the last is used."""
    question = re.split(r"[:?.!] +(?=[A-Z])", line)[-1]
    for text in (question, line):
        for topic, words in _TOPICS.items():
            if re.search(words, text, re.IGNORECASE):
                return topic
    return None


def _single_answers(run: Run) -> Iterator[Reply]:
    """Yield the replies typed so far, splitting a combined name and risk factor into two."""
    for reply in run.replies:
        if reply.topic == _NAME_AND_RISK:
            name, _, risk = reply.text.rpartition(" ")
            yield Reply(name, "name")
            yield Reply(risk, "risk")
        else:
            yield reply


def _has_answered_setup(run: Run) -> bool:
    """Whether the checker has typed an answer on any of the four topics."""
    return any(reply.topic in _TOPICS for reply in _single_answers(run))


def _has_played(run: Run) -> bool:
    """Whether the games have begun."""
    if not _has_answered_setup(run):
        return False
    latest = [text for _, text in cleaned(run.screen[-4000:].split("\n"))]
    return run.has_results or any(map(patterns.is_surely_a_turn, reversed(latest)))


def _was_blind_guess(reply: Reply) -> bool:
    """Whether the checker may have misunderstood the question that `reply` answered.

    That is so if it typed a name and a risk factor on one line, since their format is a guess, or
    if it guessed at a question that had none of the known key words.
    """
    if reply.topic == _NAME_AND_RISK:
        return True
    if not reply.is_guess or reply.topic == "pause":
        return False
    return is_worded_question(reply.question) and not _topic(reply.question)


class Dialogue(NamedTuple):
    """The answers that the checker will give in one run of a program.

    Attributes:
        players: Each player's risk factor, by name, in seat order.
        games: How many games to ask for.
        answers: The assignment's `[answers]`, each under the words that identify its question. They
            take priority over the checker's own answers.
    """

    players: Mapping[str, int]
    games: int
    answers: Mapping[str, str]

    def _unused(self, run: Run) -> list[Reply]:
        """Return the answers that have not been typed yet, in the usual order of questions."""
        left = [Reply(str(len(self.players)), "players"), Reply(str(self.games), "games")]
        for name, risk in self.players.items():
            left += [Reply(name, "name"), Reply(str(risk), "risk")]
        for typed in _single_answers(run):
            with suppress(ValueError):
                left.remove(Reply(typed.text, typed.topic))
        return left

    def untyped(self, run: Run) -> set[str]:
        """Return the topics on which the program did not get all of this dialogue's answers.

        Either an answer was never typed, or the program asked again and was given the assignment's
        answer instead.
        """
        replaced = {
            ours.topic
            for ours, following in pairwise(run.replies)
            if following.topic == "assigned" and _topic(following.question) == ours.topic
        }
        return {reply.topic for reply in self._unused(run)} | replaced

    def unasked(self, run: Run, games_played: int) -> set[str]:
        """Return the topics that the program never asked about.

        These are the `untyped` topics, except those that an answer from the assignment covered. If
        such an answer's question has no known topic, and the answer equals `games_played`, it is
        taken to be the number of games.
        """
        topics = self.untyped(run)
        for reply in run.replies:
            if reply.topic == "assigned":
                is_games = reply.text == str(games_played)
                topics.discard(_topic(reply.question) or ("games" if is_games else ""))
        return topics

    def respond(self, run: Run) -> Reply:
        """Return the reply to the program's current question.

        A recognised question gets the next unused answer on its topic. Menus and pauses are handled
        by `small_talk`. An unclear question gets the next answer in the usual order, marked as a
        guess. If no answer fits, the reply is PUZZLED.
        """
        if is_looping(run):
            return PUZZLED
        if assigned := assigned_answer(run, self.answers):
            return assigned
        line = run.question
        if not _has_answered_setup(run) and re.match(r"(?i)(?!.*player).*\byour name\b", line):
            return Reply("Sam", "introduction")
        left = self._unused(run)
        seats = [reply for reply in left if reply.topic in ("name", "risk")]
        if _ASKS_BOTH.search(line) and QUESTION_END.search(line) and len(seats) > 1:
            return Reply(f"{seats[0].text} {seats[1].text}", _NAME_AND_RISK)
        topic = _topic(line)
        is_question = QUESTION_END.search(line)
        on_topic = [reply for reply in left if reply.topic == topic]
        if on_topic and is_question:
            return on_topic[0]
        if not on_topic and (chat := small_talk(run, _has_played(run))):
            return chat
        if left and not (is_question and topic):
            return (on_topic or left)[0]._replace(is_guess=True)
        return PUZZLED if is_question or not line else Reply("", "pause", is_guess=True)

    def respond_until_refused(self, topic: str, run: Run) -> Reply:
        """Reply as `respond` does, but end the run if the program rejects its answer on a topic.

        This is for the runs that enter 0 players or 0 games.
        """
        line = run.question
        asks_again = _topic(line) == topic or re.search("again|invalid", line, re.IGNORECASE)
        has_answered = any(reply.topic == topic for reply in run.replies)
        return ENOUGH if asks_again and has_answered else self.respond(run)

    def refuse_misunderstanding(self, run: Run) -> None:
        """Raise NotUnderstood if the run may have failed because of the checker's own answers.

        A student must not lose marks for a question that the checker misread.
        """
        guessed_at = [reply.question for reply in run.replies if _was_blind_guess(reply)]
        if run.ending == "puzzled" or (guessed_at and (self.untyped(run) or run.trouble)):
            question = guessed_at[0] if guessed_at else run.replies[-1].question
            raise NotUnderstood(
                f"the checker cannot answer the question {quote(question[-120:])}; "
                "an assignment's [answers] can"
            )
