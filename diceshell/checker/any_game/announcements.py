"""Compares a program's words for the outcomes with the model's.

Only the model's own sentences have a known meaning. Any other words go to the teacher, with a
proposal: that they mean the outcome which the program mostly prints them with.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from diceshell.checker.any_game.attempt import Difference, OwnWords
from diceshell.checker.any_game.by_lines import quote
from diceshell.checker.any_game.figures import StepComparison
from diceshell.checker.any_game.outcomes import OutcomeSentences
from diceshell.checker.any_game.sentences import Sentence, phrase_of

_MOST_SENTENCES = 3


class Announcement(NamedTuple):
    """What a program printed where the model tells an outcome.

    Attributes:
        expected: The model's sentences.
        before: The program's sentences before the last figure that leads up to the outcome.
        after: Its sentences from that figure on.
        is_required: Whether saying nothing is surely wrong.
    """

    step: StepComparison
    expected: Sequence[Sentence]
    before: Sequence[Sentence]
    after: Sequence[Sentence]
    is_required: bool

    @property
    def outcome(self) -> str:
        """The model's words."""
        return " ".join(sentence.text for sentence in self.expected)

    @property
    def verdict(self) -> str:
        """The last clause of the outcome, which "Bust, you lose" shares with "You lose"."""
        clauses = map(phrase_of, re.split(r"[,:;]| - ", self.expected[-1].text))
        return [clause for clause in clauses if clause][-1]

    def difference(self, at: Sentence | None, message: str, meaning: str) -> Difference:
        """Return a difference at a printed sentence, which seems to have this `meaning`."""
        step = self.step
        line = at.line if at else len(step.attempt.outputs[step.place])
        cause = phrase_of(self.outcome)
        essence = f"{meaning} for {cause}"
        return Difference(step.place, self.expected[0].line, line, message, cause, essence)


def announcements_in(step: StepComparison, outcomes: OutcomeSentences) -> Iterator[Announcement]:
    """Yield the sentences printed around each outcome of a step."""
    model = step.expected.sentences
    shown = step.shown

    def printed_from(place: int) -> int:
        """Return the place of the printed sentence with the last fact up to the model's `place`."""
        earlier = [number for fact, number in shown.items() if fact.sentence <= place]
        return earlier[-1].sentence if earlier else 0

    places = [at for at, sentence in enumerate(model) if sentence.phrase in outcomes]
    groups = [
        (start, [model[at] for at in group]) for start, group in groupby(places, printed_from)
    ]
    ends = [*(start for start, _ in groups[1:]), len(step.sentences)]
    # Whatever stands before the first figure may be a banner, which names every outcome.
    begin = next(iter(shown.values())).sentence if shown and step.place == 0 else 0
    for (start, expected), end in zip(groups, ends, strict=False):
        is_required = any(outcomes[sentence.phrase] for sentence in expected)
        before, after = step.sentences[begin:start], step.sentences[start:end]
        yield Announcement(step, expected, before, after, is_required)
        begin = end


def _has_words(words: Sequence[str], part: Sequence[str]) -> bool:
    """Whether `words` has `part` word for word.

    A part of one word must be all of them, so that "Two pair" does not count as "Pair".
    """
    if len(part) == 1:
        return list(words) == list(part)
    return f" {' '.join(part)} " in f" {' '.join(words)} "


def _always_printed(announcements: Sequence[Announcement]) -> set[str]:
    """Return the phrases that come with all the alternatives alike, as "Thanks for playing" does.

    A phrase does tell an outcome if it is the last thing that is printed for just that one.
    """
    alternatives: defaultdict[object, list[Announcement]] = defaultdict(list)
    last_for: defaultdict[str, set[str]] = defaultdict(set)
    for each in announcements:
        alternatives[each.step.expected.question, each.step.expected.is_play].append(each)
        for last in each.after[-1:]:
            last_for[last.phrase if not last.has_numbers else ""].add(each.verdict)
    always = set()
    for group in alternatives.values():
        if len({phrase_of(each.outcome) for each in group}) > 1:
            printed = ({one.phrase for one in (*each.before, *each.after)} for each in group)
            always |= set.intersection(*printed)
    return {phrase for phrase in always if len(last_for[phrase]) != 1}


class OutcomeJudge:
    """Judges one program's announcements, each in the light of all the others."""

    def __init__(
        self,
        outcomes: OutcomeSentences,
        announcements: Sequence[Announcement],
        elsewhere: Iterable[Sentence],
    ) -> None:
        """Learn how the program uses its sentences.

        Args:
            outcomes: The model's sentences for the outcomes.
            announcements: What the program printed at each of them.
            elsewhere: What it printed in the steps that have no outcome.
        """
        self._outcomes = outcomes
        self._model_words = {tuple(phrase.replace("#", "").split()) for phrase in outcomes}
        routine = {sentence.phrase for sentence in elsewhere} | _always_printed(announcements)
        self._routine = routine - outcomes.keys()
        self._times = Counter(each.verdict for each in announcements)
        # For each of its phrases, how often it is printed with each verdict. Beside one of the
        # model's own sentences a phrase is only a remark, and is not counted.
        self._uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for each in announcements:
            if not self._is_in_models_words(each):
                for phrase in {sentence.phrase for sentence in (*each.before, *each.after)}:
                    self._uses[phrase][each.verdict] += 1

    def _special(self, sentences: Iterable[Sentence]) -> list[Sentence]:
        """Return the sentences that may tell an outcome."""
        return [each for each in sentences if each.words and each.phrase not in self._routine]

    def _named_by(self, sentence: Sentence) -> tuple[str, ...] | None:
        """Return the longest of the model's sentences that a sentence has word for word."""
        fitting = [words for words in self._model_words if _has_words(sentence.words, words)]
        return max(sorted(fitting), key=len, default=None)

    def _is_in_models_words(self, announcement: Announcement) -> bool:
        """Whether the program prints each of the model's sentences for an outcome."""
        printed = self._special([*announcement.before, *announcement.after])
        return set(map(self._named_by, printed)) >= {each.words for each in announcement.expected}

    def _is_telling(self, sentence: Sentence) -> bool:
        """Whether a sentence is the model's, or is printed with only one verdict."""
        return bool(self._named_by(sentence)) or len(self._uses[sentence.phrase]) == 1

    def _statement(self, announcement: Announcement) -> list[Sentence]:
        """Return the sentences with which the program seems to tell the outcome."""
        said = self._special(announcement.after)
        if not any(map(self._is_telling, said)):
            # The verdict may come before the last figures.
            before = self._special(announcement.before)
            said = (list(filter(self._is_telling, before)) or before)[-1:] + said
        while len(said) > 1 and said[0].has_numbers and not self._named_by(said[0]):
            del said[0]  # It only shows the figures that lead up to the outcome.
        without_figures = [each for each in said if self._is_telling(each) or not each.has_numbers]
        return without_figures or said

    def _usual_verdicts(self, sentence: Sentence) -> list[str]:
        """Return the verdicts that a sentence is printed with, the likeliest meaning first."""
        uses = self._uses[sentence.phrase]

        def likelihood(verdict: str) -> tuple[int, int, int]:
            shared_words = set(verdict.split()) & set(sentence.words)
            return uses[verdict], len(shared_words), -self._times[verdict]

        return sorted(uses, key=likelihood, reverse=True)

    def _names_another(self, sentence: Sentence, announcement: Announcement) -> bool:
        """Whether a sentence has the model's words for something that it does not say there."""
        named = self._named_by(sentence)
        sentences = announcement.step.expected.sentences
        by_model = [each for each in sentences if each.phrase in self._outcomes]
        return named is not None and not any(_has_words(each.words, named) for each in by_model)

    def judge(self, announcement: Announcement) -> Difference | OwnWords | None:
        """Return None for the model's words, a Difference for wrong ones, or else its own words."""
        outcome = announcement.outcome
        statement = self._statement(announcement)
        naming = [each for each in statement if self._named_by(each)]
        wrong = [each for each in naming if self._names_another(each, announcement)]
        if not wrong and self._is_in_models_words(announcement):
            return None
        if not statement:
            message = f"nothing that it prints tells {quote(outcome)} from the other outcomes"
            silence = announcement.difference(None, message, "nothing")._replace(cause="silence")
            return silence if announcement.is_required else OwnWords(outcome, "", True, silence)

        # Of several of the model's sentences the last counts, since the others may tell of a round.
        if wrong and wrong[-1] is naming[-1]:
            message = f"printed {quote(wrong[-1].text)} where the model has {quote(outcome)}"
            meaning = " ".join(self._named_by(wrong[-1]) or ())
            difference = announcement.difference(wrong[-1], message, meaning)
            if wrong[-1].phrase in self._outcomes:
                return difference
            return OwnWords(outcome, wrong[-1].text, False, difference)

        text = " ".join(dict.fromkeys(each.text for each in statement[-_MOST_SENTENCES:]))
        meanings = [verdict for each in statement for verdict in self._usual_verdicts(each)[:1]]
        others = [
            each for each in self._usual_verdicts(statement[-1]) if each != announcement.verdict
        ]
        message = f"printed {quote(text)} where the model has {quote(outcome)}"
        difference = announcement.difference(statement[-1], message, "".join(others[:1]))
        seems_right = bool(naming) or announcement.verdict in meanings
        seems_right |= not announcement.is_required and not others
        return OwnWords(outcome, text, seems_right, difference)
