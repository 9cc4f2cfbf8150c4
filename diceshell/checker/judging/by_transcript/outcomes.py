"""Learns from an exercise's transcripts which outcomes it has, such as "You win" and "You lose".

This relies on position and never on the meaning of a word, so it works in any language. The model's
steps are grouped by how they end: with the same question, or with the end of the program. An
*outcome* is what the model prints last in a step, if it is not in every step of the group:

    Dice 3 4        Dice 1 1
    You win.        You lose.       <- the outcomes
    Play again?     Play again?

Sentences are compared by their phrases, which ignore the values of numbers; see `sentences.py`. A
*figure line* is a sentence that only reports facts, such as "Dice 3 4".
"""

from collections import Counter, defaultdict
from collections.abc import Sequence, Set

from diceshell.checker.judging.by_transcript.facts import ExpectedStep, ExpectedSteps
from diceshell.checker.judging.by_transcript.sentences import Sentence


def _phrases_in_all(steps: Sequence[ExpectedStep]) -> set[str]:
    """Return the phrases that the model prints in every one of these steps."""
    return set.intersection(*({each.phrase for each in step.sentences} for step in steps))


def _closing_sentences(
    step: ExpectedStep, usual: Set[str], figure_lines: Set[str]
) -> list[Sentence]:
    """Return the sentences near the end of a step that may be its outcome.

    The step is read backwards. Reading stops at a sentence with facts once a sentence without
    numbers has been found. In a step that ends with a question, it also stops at a figure line.

    Args:
        step: One of the model's steps.
        usual: Phrases to skip, because they are in every step of the group or in the banner.
        figure_lines: Phrases with facts that are known not to be outcomes, such as "total #".
    """
    found: list[Sentence] = []
    with_facts = {fact.sentence for fact in step.facts}
    for place, sentence in reversed(list(enumerate(step.sentences))):
        is_figure_line = place in with_facts and sentence.has_numbers
        if is_figure_line and not all(each.has_numbers for each in found):
            break
        if sentence.phrase in usual or not sentence.words:
            continue
        if not (is_figure_line and sentence.phrase in figure_lines):
            found.insert(0, sentence)
        elif not step.is_end:
            break  # The game goes on, so any earlier sentence is only a remark during the turn.
    return found


def _figure_lines(steps: Sequence[ExpectedStep], usual: Set[str]) -> set[str]:
    """Return the phrases that only report facts, in a group of steps with the same question.

    These are the phrases with facts that are not in `usual`. The exception is when every step has
    exactly one, after an earlier sentence with facts. Then they are outcomes, like "You win 6." and
    "You lose 6." after the dice, and the result is empty.
    """
    phrases = set()
    are_outcomes = True
    for step in steps:
        lines = [step.sentences[at].phrase for at in sorted({each.sentence for each in step.facts})]
        own = [phrase for phrase in lines if phrase not in usual]
        are_outcomes &= len(own) == 1 and own[0] != lines[0]
        phrases.update(own)
    return set() if are_outcomes else phrases


def _lines_of_play(steps: Sequence[ExpectedStep]) -> set[str]:
    """Return the phrases of ordinary play, which are unlikely to announce the end of a game.

    These appear in a step that does not end the program, or more than once in one step.
    """
    phrases: set[str] = set()
    for step in steps:
        counts = Counter(sentence.phrase for sentence in step.sentences)
        phrases.update(phrase for phrase in counts if counts[phrase] > 1 or not step.is_end)
    return phrases


def _lone_endings(steps: Sequence[ExpectedStep], known: Set[str]) -> set[str]:
    """Return the last sentence of each game that ends without a known outcome, as an outcome.

    If the transcripts show only wins, "You win" never varies and is not found in the usual way. A
    sentence that ends every game is skipped as a goodbye, but only if some outcomes are known.
    Otherwise it may be that "You win".
    """
    ends = [step for step in steps if step.is_end]
    goodbyes = _phrases_in_all(ends) if ends and known else set()
    found: set[str] = set()
    for step in ends:
        if not any(each.phrase in known for each in step.sentences):
            after_facts = step.sentences[step.facts[-1].sentence + 1 if step.facts else 0 :]
            phrases = [each.phrase for each in after_facts if each.words]
            found.update([phrase for phrase in phrases if phrase not in goodbyes][-1:])
    return found


def learn_outcomes(expected: ExpectedSteps) -> set[str]:
    """Return the phrases with which the model announces its outcomes."""
    steps = [step for of_transcript in expected.values() for step in of_transcript]
    banner = _phrases_in_all([of_transcript[0] for of_transcript in expected.values()])
    by_question: defaultdict[str | None, list[ExpectedStep]] = defaultdict(list)
    for step in steps:
        if step.has_dice_or_facts and not step.is_cut_short:
            by_question[step.question].append(step)
    known: set[str] = set()
    for question, group in by_question.items():
        usual = _phrases_in_all(group) | banner
        figure_lines = _lines_of_play(steps) if question is None else _figure_lines(group, usual)
        endings = [_closing_sentences(step, usual, figure_lines) for step in group]
        different = {tuple(each.phrase for each in ending) for ending in endings if ending}
        if len(different) > 1 or question is None:
            known.update(phrase for ending in different for phrase in ending)
    return known | _lone_endings(steps, known)
