"""Compares what a program prints at the model's outcomes, such as "You win" and "You lose".

Only the model's own sentences have a known meaning, so there are just two ways to be wrong:

- to print the model's sentence for another outcome;
- to print the same text for two different outcomes, or nothing for one.

Any other words pass. A teacher then reads them, since such a mark is never certain.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from functools import partial
from statistics import multimode

from diceshell.checker.judging.by_transcript.attempt import Difference, mismatch
from diceshell.checker.judging.by_transcript.figures import StepComparison
from diceshell.checker.judging.by_transcript.phrases import Words, phrases_used
from diceshell.checker.judging.by_transcript.sentences import Sentence
from diceshell.checker.running.lines import quote
from diceshell.transcript.matching import likeness

Found = Iterator[tuple[StepComparison, Difference]]
"""What a check yields: each difference, with the step in which it was found."""


def _outcomes_among(sentences: Sequence[Sentence], outcomes: Set[str]) -> list[Sentence]:
    return [sentence for sentence in sentences if sentence.phrase in outcomes]


def _phrases_in(step: StepComparison) -> set[str]:
    return {sentence.phrase for sentence in step.sentences}


def _quoted(sentences: Sequence[Sentence]) -> str:
    return quote(" ".join(dict.fromkeys(sentence.text for sentence in sentences)))


def another_outcome(steps: Sequence[StepComparison], outcomes: Set[str]) -> Found:
    """Yield a difference for each step that ends on an outcome which the model does not print.

    Only a step's last outcome counts. Earlier ones may be the results of single rounds.
    """
    for step in steps:
        due = _outcomes_among(step.expected.sentences, outcomes)
        printed = _outcomes_among(step.sentences, outcomes)
        if step.has_same_words or not printed or (step.expected.is_cut_short and not due):
            continue
        last = printed[-1]
        if all(last.phrase != sentence.phrase for sentence in due):
            by_model = f"has {_quoted(due)}" if due else "does not"
            fault = mismatch(f"printed {quote(last.text)} where the model {by_model}", last.phrase)
            line = due[0].line if due else len(step.attempt.transcript.steps[step.place].expected)
            yield step, Difference(step.place, line, last.line, fault)


def _is_announced(step: StepComparison, due: Sequence[Sentence], words: Words) -> bool:
    """Whether a step has the model's sentences for its outcome, or a phrase that is right."""
    printed = _phrases_in(step)
    if step.has_same_words or all(sentence.phrase in printed for sentence in due):
        return True
    expected = step.attempt.transcript.steps[step.place].expected
    uses = phrases_used(words, expected, step.attempt.outputs[step.place])
    return any(use.is_right for use in uses)


def _only_leaves_out(step: StepComparison, due: Sequence[Sentence]) -> bool:
    """Whether a step has the model's sentences, except for those of its outcome."""
    rest = [sentence.tokens for sentence in step.expected.sentences if sentence not in due]
    return [sentence.tokens for sentence in step.sentences] == rest


def one_text_for_two(steps: Sequence[StepComparison], outcomes: Set[str], words: Words) -> Found:
    """Yield a difference for each outcome that has the same text as a different outcome has.

    A step's text is its sentences, without the routine ones such as "Total 9", which the program
    also prints where nothing is decided. A text can be right for only one outcome. It passes for
    the one whose sentence it has, or else for its commonest, and of those the most alike. Silence
    passes for none.
    """
    due_in = {step: _outcomes_among(step.expected.sentences, outcomes) for step in steps}
    routine = {
        sentence.phrase
        for step in steps
        if not due_in[step] and not step.expected.is_cut_short
        for sentence in step.sentences
    }
    by_text: defaultdict[frozenset[str], list[StepComparison]] = defaultdict(list)
    for step in steps:
        if due_in[step]:
            is_silent = _only_leaves_out(step, due_in[step])
            by_text[frozenset(() if is_silent else _phrases_in(step) - routine)].append(step)
    for text, alike in by_text.items():
        said = {step: due_in[step][-1].phrase for step in alike}
        announced = [step for step in alike if _is_announced(step, due_in[step], words)]
        commonest = multimode(said[step] for step in announced or alike)
        kept = max(commonest, key=partial(likeness, " ".join(sorted(text))))
        for step in alike:
            if step in announced or (text and said[step] == kept):
                continue
            due = due_in[step]
            others = [due_in[other] for other in alike if said[other] != said[step]]
            other = _quoted(others[0]) if others else "the rest of the game"
            message = f"nothing in its words tells {_quoted(due)} from {other}"
            at = step.sentences[-1].line if step.sentences else 0
            fault = mismatch(message, "one text for two outcomes")
            yield step, Difference(step.place, due[0].line, at, fault)
