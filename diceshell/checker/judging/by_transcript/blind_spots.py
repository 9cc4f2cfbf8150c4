"""Reports to a teacher what an exercise's transcripts leave untested."""

from collections.abc import Iterator, Sequence

from diceshell.checker.judging.by_transcript.facts import ExpectedSteps, learn_facts
from diceshell.checker.judging.by_transcript.format import Transcript
from diceshell.checker.judging.by_transcript.outcomes import learn_outcomes
from diceshell.checker.judging.by_transcript.sentences import numbers_in
from diceshell.checker.running.lines import quote

_MOST_LISTED = 12


def _numbers_taken_as_wording(expected: ExpectedSteps) -> list[str]:
    """Return a line for each of the model's sentences with numbers that are never a fact."""
    every = [step for of_transcript in expected.values() for step in of_transcript]
    with_facts = {fact.blank for step in every for fact in step.facts}
    lines: dict[str, str] = {}
    for sentence in (sentence for step in every for sentence in step.sentences):
        values = [
            str(each.value) for each in numbers_in([sentence]) if each.blank not in with_facts
        ]
        if values:
            lines.setdefault(sentence.shape, f"  {', '.join(values)} in {quote(sentence.text)}")
    return list(lines.values())


def blind_spots(transcripts: Sequence[Transcript]) -> Iterator[str]:
    """Yield the lines of a report on the numbers that never vary, and on the outcomes found.

    From these lists, a teacher can see whether a rule or an outcome needs another transcript.
    """
    expected = learn_facts(transcripts)
    if fixed := _numbers_taken_as_wording(expected):
        yield "These numbers never vary here, so --match facts takes them as wording:"
        yield from fixed[:_MOST_LISTED]
        if len(fixed) > _MOST_LISTED:
            yield f"  and those of {len(fixed) - _MOST_LISTED} more sentences"
    outcomes = learn_outcomes(expected)
    sentences = (each for steps in expected.values() for step in steps for each in step.sentences)
    quotes = list(
        {each.phrase: quote(each.text) for each in sentences if each.phrase in outcomes}.values()
    )
    if len(quotes) > 1:
        listed = ", ".join(quotes[:_MOST_LISTED])
        yield f"--match numbers cannot tell these outcomes apart, and --match facts can: {listed}"
    elif quotes:
        yield f"The only outcome shown is {quotes[0]}. Add a transcript for any other."
