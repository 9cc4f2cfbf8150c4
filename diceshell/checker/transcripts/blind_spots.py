"""Tells a teacher what an exercise's transcripts leave untested."""

from collections.abc import Iterator, Sequence

from diceshell.checker.transcripts.by_lines import quote
from diceshell.checker.transcripts.facts import Passages, learn_facts
from diceshell.checker.transcripts.format import Transcript
from diceshell.checker.transcripts.outcomes import learn_outcomes
from diceshell.checker.transcripts.sentences import numbers_in

_MOST_LISTED = 12


def _numbers_taken_as_wording(passages: Passages) -> list[str]:
    """Return a line for each of the model's sentences with numbers that are never a fact."""
    every = [passage for of_transcript in passages.values() for passage in of_transcript]
    with_facts = {fact.blank for passage in every for fact in passage.facts}
    lines: dict[str, str] = {}
    for sentence in (sentence for passage in every for sentence in passage.sentences):
        values = [
            str(each.value) for each in numbers_in([sentence]) if each.blank not in with_facts
        ]
        if values:
            lines.setdefault(sentence.shape, f"  {', '.join(values)} in {quote(sentence.text)}")
    return list(lines.values())


def blind_spots(transcripts: Sequence[Transcript]) -> Iterator[str]:
    """Yield lines about the numbers that never vary, and the outcomes that are hard to tell."""
    passages = learn_facts(transcripts)
    if fixed := _numbers_taken_as_wording(passages):
        yield "These numbers never vary here, so --match facts takes them as wording:"
        yield from fixed[:_MOST_LISTED]
        if len(fixed) > _MOST_LISTED:
            yield f"  and those of {len(fixed) - _MOST_LISTED} more sentences"
    quotes = [quote(each.quote) for each in dict.fromkeys(learn_outcomes(passages).values())]
    if len(quotes) > 1:
        listed = ", ".join(quotes[:_MOST_LISTED])
        yield f"--match numbers cannot tell these outcomes apart, and --match facts can: {listed}"
    elif quotes:
        yield f"The only outcome shown is {quotes[0]}. Add a transcript for any other."
