"""Compares a program's words for the outcomes with the model's.

An *announcement* is whatever a program printed at a point where the model prints an outcome, such
as "You win". We know the meaning only of the model's own sentences, so only they can be marked
right or wrong for certain. Any other words go to the teacher with a guess: that they mean the
outcome with which the program prints them most often.

The package's `__init__.py` defines model, step and fact, and `sentences.py` defines phrase.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from diceshell.checker.judging.by_transcript.attempt import Difference, OwnWords
from diceshell.checker.judging.by_transcript.figures import StepComparison
from diceshell.checker.judging.by_transcript.outcomes import OutcomeSentences
from diceshell.checker.judging.by_transcript.sentences import Sentence, phrase_of
from diceshell.checker.running.lines import quote

# At most this many sentences are quoted as a program's own words for one outcome.
_MOST_SENTENCES = 3


class Announcement(NamedTuple):
    """What a program printed at a point where the model announces an outcome.

    The program's sentences are split at the one that shows the last fact leading up to the outcome,
    such as the final score.

    Attributes:
        step: The step that contains the outcome.
        expected: The model's sentences for the outcome.
        before: The program's sentences before the split.
        after: The program's sentences from the split on, where the outcome is most likely to be.
        is_required: Whether it is certainly wrong to print nothing for this outcome.
    """

    step: StepComparison
    expected: Sequence[Sentence]
    before: Sequence[Sentence]
    after: Sequence[Sentence]
    is_required: bool

    @property
    def outcome(self) -> str:
        """The model's sentences for the outcome, joined into one text."""
        return " ".join(sentence.text for sentence in self.expected)

    @property
    def result(self) -> str:
        """The phrase of the outcome's last clause.

        "Bust, you lose" and "You lose" have the same result, "you lose", so a program may use the
        same words for both.
        """
        clauses = map(phrase_of, re.split(r"[,:;]| - ", self.expected[-1].text))
        return [clause for clause in clauses if clause][-1]

    def difference(self, at: Sentence | None, message: str, meaning: str) -> Difference:
        """Return the difference to report if this announcement is wrong.

        Args:
            at: The printed sentence to point at, or None to point at the end of the step.
            message: What is wrong.
            meaning: What the program's words seem to mean instead. It goes into the difference's
                `essence`, which identifies this mistake in a teacher's saved decisions.
        """
        step = self.step
        line = at.line if at else len(step.attempt.outputs[step.place])
        cause = phrase_of(self.outcome)
        essence = f"{meaning} for {cause}"
        return Difference(step.place, self.expected[0].line, line, message, cause, essence)


def announcements_in(step: StepComparison, outcomes: OutcomeSentences) -> Iterator[Announcement]:
    """Yield an announcement for each outcome in a step, with the sentences printed around it.

    Outcome sentences with no matched fact between them make a single announcement.
    """
    model = step.expected.sentences
    shown = step.shown

    def printed_from(place: int) -> int:
        """Return the index of the printed sentence with the last fact up to a model sentence.

        `place` is the index of the model's sentence. The result is 0 if no such fact is shown.
        """
        earlier = [number for fact, number in shown.items() if fact.sentence <= place]
        return earlier[-1].sentence if earlier else 0

    places = [at for at, sentence in enumerate(model) if sentence.phrase in outcomes]
    groups = [
        (start, [model[at] for at in group]) for start, group in groupby(places, printed_from)
    ]
    ends = [*(start for start, _ in groups[1:]), len(step.sentences)]
    # Skip the text before the first fact. It may be a banner whose rules mention every outcome.
    begin = next(iter(shown.values())).sentence if shown and step.place == 0 else 0
    for (start, expected), end in zip(groups, ends, strict=False):
        is_required = any(outcomes[sentence.phrase] for sentence in expected)
        before, after = step.sentences[begin:start], step.sentences[start:end]
        yield Announcement(step, expected, before, after, is_required)
        begin = end


def _has_words(words: Sequence[str], part: Sequence[str]) -> bool:
    """Whether `part` appears in `words` as a run of consecutive words.

    A one-word `part` must be the whole of `words`, so that "Two pair" does not count as "Pair".
    """
    if len(part) == 1:
        return list(words) == list(part)
    return f" {' '.join(part)} " in f" {' '.join(words)} "


def _always_printed(announcements: Sequence[Announcement]) -> set[str]:
    """Return the phrases that a program prints whatever the outcome, such as a goodbye.

    Announcements are grouped by the model's next question. A phrase counts if it is in every
    announcement of a group that has more than one outcome. It does not count if it is the last
    sentence printed for exactly one result, since then it does identify that result.
    """
    alternatives: defaultdict[object, list[Announcement]] = defaultdict(list)
    last_for: defaultdict[str, set[str]] = defaultdict(set)
    for each in announcements:
        alternatives[each.step.expected.question, each.step.expected.has_dice_or_facts].append(each)
        for last in each.after[-1:]:
            # A sentence with numbers never identifies a result, so all those share the key "".
            last_for[last.phrase if not last.has_numbers else ""].add(each.result)
    always = set()
    for group in alternatives.values():
        if len({phrase_of(each.outcome) for each in group}) > 1:
            printed = ({one.phrase for one in (*each.before, *each.after)} for each in group)
            always |= set.intersection(*printed)
    return {phrase for phrase in always if len(last_for[phrase]) != 1}


class OutcomeJudge:
    """Judges one program's announcements, using all of them to learn what its words mean."""

    def __init__(
        self,
        outcomes: OutcomeSentences,
        announcements: Sequence[Announcement],
        elsewhere: Iterable[Sentence],
    ) -> None:
        """Count which of the program's sentences are printed with which results.

        Args:
            outcomes: The model's outcomes.
            announcements: What the program printed at each outcome, in all the transcripts.
            elsewhere: The sentences that it printed in steps with no outcome. These are routine,
                and cannot announce an outcome unless they are the model's own.
        """
        self._outcomes = outcomes
        self._model_words = {tuple(phrase.replace("#", "").split()) for phrase in outcomes}
        routine = {sentence.phrase for sentence in elsewhere} | _always_printed(announcements)
        self._routine = routine - outcomes.keys()
        self._times = Counter(each.result for each in announcements)
        # How often each of the program's phrases is printed with each result. An announcement in
        # the model's words is skipped, because any other phrase in it is only a remark.
        self._uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for each in announcements:
            if not self._is_in_models_words(each):
                for phrase in {sentence.phrase for sentence in (*each.before, *each.after)}:
                    self._uses[phrase][each.result] += 1

    def _non_routine(self, sentences: Iterable[Sentence]) -> list[Sentence]:
        """Return the sentences that have words and are not routine, so may announce an outcome."""
        return [each for each in sentences if each.words and each.phrase not in self._routine]

    def _named_by(self, sentence: Sentence) -> tuple[str, ...] | None:
        """Return the words of the longest model outcome that a sentence contains, or None."""
        fitting = [words for words in self._model_words if _has_words(sentence.words, words)]
        return max(sorted(fitting), key=len, default=None)

    def _is_in_models_words(self, announcement: Announcement) -> bool:
        """Whether the program prints each of the model's sentences for an outcome."""
        printed = self._non_routine([*announcement.before, *announcement.after])
        return set(map(self._named_by, printed)) >= {each.words for each in announcement.expected}

    def _identifies_outcome(self, sentence: Sentence) -> bool:
        """Whether a sentence contains a model outcome, or is printed with only one result."""
        return bool(self._named_by(sentence)) or len(self._uses[sentence.phrase]) == 1

    def _statement(self, announcement: Announcement) -> list[Sentence]:
        """Return the sentences with which the program seems to announce the outcome.

        The result is empty if the program printed only routine sentences.
        """
        said = self._non_routine(announcement.after)
        if not any(map(self._identifies_outcome, said)):
            # The program may announce the outcome first, and show the final figures afterwards.
            before = self._non_routine(announcement.before)
            said = (list(filter(self._identifies_outcome, before)) or before)[-1:] + said
        while len(said) > 1 and said[0].has_numbers and not self._named_by(said[0]):
            del said[0]  # This sentence only reports figures leading up to the outcome.
        without_figures = [
            each for each in said if self._identifies_outcome(each) or not each.has_numbers
        ]
        return without_figures or said

    def _usual_results(self, sentence: Sentence) -> list[str]:
        """Return the results that a sentence is printed with, the likeliest meaning first.

        The result that it is printed with most often comes first. A tie goes to the result that
        shares more words with the sentence, and then to the rarer result.
        """
        uses = self._uses[sentence.phrase]

        def likelihood(result: str) -> tuple[int, int, int]:
            shared_words = set(result.split()) & set(sentence.words)
            return uses[result], len(shared_words), -self._times[result]

        return sorted(uses, key=likelihood, reverse=True)

    def _names_another(self, sentence: Sentence, announcement: Announcement) -> bool:
        """Whether a sentence contains an outcome that the model does not print in this step."""
        named = self._named_by(sentence)
        sentences = announcement.step.expected.sentences
        by_model = [each for each in sentences if each.phrase in self._outcomes]
        return named is not None and not any(_has_words(each.words, named) for each in by_model)

    def judge(self, announcement: Announcement) -> Difference | OwnWords | None:
        """Judge one announcement.

        Returns:
            None if it is certainly right: the program used the model's words, and named no other
            outcome. A Difference if it is certainly wrong: it printed the model's sentence for
            another outcome, or nothing for a required one. Otherwise OwnWords, for a teacher to
            decide.
        """
        outcome = announcement.outcome
        statement = self._statement(announcement)
        naming = [each for each in statement if self._named_by(each)]
        wrong = [each for each in naming if self._names_another(each, announcement)]
        if not wrong and self._is_in_models_words(announcement):
            return None
        if not statement:
            message = f"nothing that it prints tells {quote(outcome)} from the other outcomes"
            silence = announcement.difference(None, message, "nothing")._replace(cause="silence")
            if announcement.is_required:
                return silence
            return OwnWords(outcome, "", seems_right=True, if_wrong=silence)

        # If the program prints several of the model's outcomes, only the last one counts. The
        # earlier ones may be the results of single rounds.
        if wrong and wrong[-1] is naming[-1]:
            message = f"printed {quote(wrong[-1].text)} where the model has {quote(outcome)}"
            meaning = " ".join(self._named_by(wrong[-1]) or ())
            difference = announcement.difference(wrong[-1], message, meaning)
            if wrong[-1].phrase in self._outcomes:
                return difference
            return OwnWords(outcome, wrong[-1].text, seems_right=False, if_wrong=difference)

        text = " ".join(dict.fromkeys(each.text for each in statement[-_MOST_SENTENCES:]))
        meanings = [result for each in statement for result in self._usual_results(each)[:1]]
        others = [
            each for each in self._usual_results(statement[-1]) if each != announcement.result
        ]
        message = f"printed {quote(text)} where the model has {quote(outcome)}"
        difference = announcement.difference(statement[-1], message, "".join(others[:1]))
        # The words seem right if they contain a model outcome, or usually go with this result.
        # Where the outcome is optional, it is enough that they go with no other result.
        seems_right = bool(naming) or announcement.result in meanings
        seems_right |= not announcement.is_required and not others
        return OwnWords(outcome, text, seems_right, difference)
