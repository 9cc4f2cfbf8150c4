"""Applies the `[words]` of a teacher's decisions: phrases that are right or wrong for an outcome.

    [words."The user wins."]
    "Not bad, you won!" = "right"
    "Not bad, the computer won!" = "wrong"

A right phrase stands for the model's sentence, and a wrong one fails the transcript. A phrase is
recognised whatever its case and punctuation. The phrase "" means that nothing is printed there.
"""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from diceshell.checker.judging.by_transcript.attempt import Attempt, Difference, mismatch
from diceshell.checker.judging.by_transcript.comparing import has_same_words
from diceshell.checker.judging.by_transcript.sentences import (
    Sentence,
    numbers_in,
    phrase_of,
    sentences_of,
)
from diceshell.checker.running.lines import quote
from diceshell.transcript.matching import Comparison

Words = Mapping[tuple[str, str], bool]
"""Maps (the model's sentence, a student's phrase) to whether the phrase is right for it."""


class PhraseUse(NamedTuple):
    """A listed phrase that a program printed in place of the model's sentence.

    Attributes:
        by_model: The model's sentences, which the program did not print.
        printed: The sentences of the phrase. There are none for the phrase "".
        is_right: Whether the teacher lists it as right.
    """

    by_model: Sequence[Sentence]
    printed: Sequence[Sentence]
    is_right: bool


def _find(text: str, sentences: Sequence[Sentence]) -> Sequence[Sentence] | None:
    """Return the first sentences in a row that together have the phrase of `text`, or None."""
    wanted = phrase_of(text)
    if not wanted:
        return []
    for start in range(len(sentences)):
        for end in range(start + 1, len(sentences) + 1):
            phrase = " ".join(sentence.phrase for sentence in sentences[start:end])
            if phrase == wanted:
                return sentences[start:end]
            if not wanted.startswith(phrase):
                break
    return None


def _text_of(sentences: Sequence[Sentence]) -> str:
    return " ".join(sentence.text for sentence in sentences)


def _values(sentences: Sequence[Sentence]) -> list[Decimal]:
    return [number.value for number in numbers_in(sentences)]


def _reworded(expected: Sequence[str], use: PhraseUse) -> list[str]:
    """Return the expected lines with a program's phrase in place of the model's sentences."""
    lines = list(expected)
    replacement = _text_of(use.printed)
    for sentence in use.by_model:
        lines[sentence.line] = lines[sentence.line].replace(sentence.text, replacement, 1)
        replacement = ""
    return lines


def phrases_used(
    words: Words, expected: Sequence[str], printed: Sequence[str]
) -> Iterator[PhraseUse]:
    """Yield each listed phrase that one step has in place of a sentence of the model's.

    A right phrase must have the same numbers as that sentence, or a wrong one could hide in it.
    """
    if not words:
        return
    by_model, by_program = sentences_of(expected), sentences_of(printed)
    for (outcome, text), is_right in words.items():
        replaced = _find(outcome, by_model)
        instead = _find(text, by_program)
        if not replaced or instead is None or _find(outcome, by_program):
            continue
        use = PhraseUse(replaced, instead, is_right)
        # Nothing is printed in its place only if all the rest is the model's.
        if not instead and not has_same_words(_reworded(expected, use), printed):
            continue
        if not is_right or _values(instead) == _values(replaced):
            yield use


def with_right_phrases(fits: Comparison, words: Words) -> Comparison:
    """Return a comparison like `fits`, under which a right phrase stands for the model's words."""

    def fits_with_phrases(expected: Sequence[str], printed: Sequence[str]) -> bool:
        if fits(expected, printed):
            return True
        reworded = expected
        for use in phrases_used(words, expected, printed):
            if use.is_right:
                reworded = _reworded(reworded, use)
        return reworded != expected and fits(reworded, printed)

    return fits_with_phrases


def with_wrong_phrases(words: Words, attempt: Attempt) -> Attempt:
    """Return an attempt with a difference for each wrong phrase that it printed."""
    found = []
    for place, output in enumerate(attempt.outputs):
        expected = attempt.transcript.steps[place].expected
        for by_model, printed, is_right in phrases_used(words, expected, output):
            if is_right:
                continue
            what = quote(_text_of(printed)) if printed else "nothing"
            message = f"printed {what} for {quote(_text_of(by_model))}, which the teacher rules out"
            at = printed[0].line if printed else len(output)
            found.append(Difference(place, by_model[0].line, at, mismatch(message, what)))
    return attempt._replace(differences=(*attempt.differences, *found))
