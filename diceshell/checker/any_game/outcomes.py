"""Learns from an exercise's transcripts which outcomes it has, such as "You win" and "You lose".

No word's meaning is known here, so this works in any language. Take all the steps that end the
program, or that end in the same question. Whatever the model says last there, and not always, is
an outcome:

    Dice 3 4        Dice 1 1
    You win.        You lose.       <- the outcomes
    Play again?     Play again?
"""

from collections import Counter, defaultdict
from collections.abc import Sequence, Set

from diceshell.checker.any_game.facts import ExpectedStep, ExpectedSteps
from diceshell.checker.any_game.sentences import Sentence

OutcomeSentences = dict[str, bool]
"""The phrase of each sentence that tells an outcome, and whether silence there is surely wrong."""


def _in_all(steps: Sequence[ExpectedStep]) -> set[str]:
    """Return the phrases that the model prints in every one of these steps."""
    return set.intersection(*({each.phrase for each in step.sentences} for step in steps))


def _last_words(step: ExpectedStep, usual: Set[str], figure_lines: Set[str]) -> list[Sentence]:
    """Return the last sentences of a step that set it apart, reading backwards to its figures.

    Args:
        step: One of the model's steps.
        usual: The phrases that tell nothing, since every such step has them.
        figure_lines: The phrases with figures that cannot be outcomes, as "Total #" cannot.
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
            break  # Before a question, whatever is said earlier is a remark within the turn.
    return found


def _figure_lines(steps: Sequence[ExpectedStep], usual: Set[str]) -> set[str]:
    """Return the phrases with figures in steps that ask one question, unless they are outcomes.

    They are outcomes if each step has just one, after its dice: "You win 6." or "You lose 6."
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
    """Return the phrases that are printed before a question, or twice in one step."""
    phrases: set[str] = set()
    for step in steps:
        counts = Counter(sentence.phrase for sentence in step.sentences)
        phrases.update(phrase for phrase in counts if counts[phrase] > 1 or not step.is_end)
    return phrases


def _alternatives(endings: Sequence[Sequence[Sentence]]) -> OutcomeSentences:
    """Return the outcomes among the last words of steps that end alike."""
    in_words = {tuple(each.phrase for each in ending if not each.has_numbers) for ending in endings}
    is_always_told = len(in_words) > 1 and all(in_words)
    return {
        each.phrase: is_always_told and not each.has_numbers
        for ending in endings
        for each in ending
    }


def _lone_endings(steps: Sequence[ExpectedStep], known: OutcomeSentences) -> OutcomeSentences:
    """Return the last sentence of each game that ends without a known outcome.

    Transcripts may show only wins. A goodbye that follows every game is left out, unless there are
    no other outcomes, since then it cannot be told from "You win".
    """
    ends = [step for step in steps if step.is_end]
    goodbyes = _in_all(ends) if ends and known else set()
    found: OutcomeSentences = {}
    for step in ends:
        if not any(each.phrase in known for each in step.sentences):
            after_facts = step.sentences[step.facts[-1].sentence + 1 if step.facts else 0 :]
            phrases = [each.phrase for each in after_facts if each.words]
            found |= dict.fromkeys([each for each in phrases if each not in goodbyes][-1:], False)
    return found


def learn_outcomes(expected: ExpectedSteps) -> OutcomeSentences:
    """Return the sentences with which the model tells its outcomes."""
    steps = [step for of_transcript in expected.values() for step in of_transcript]
    banner = _in_all([of_transcript[0] for of_transcript in expected.values()])
    by_question: defaultdict[str | None, list[ExpectedStep]] = defaultdict(list)
    for step in steps:
        if step.is_play and not step.is_cut_short:
            by_question[step.question].append(step)
    known: OutcomeSentences = {}
    for question, group in by_question.items():
        usual = _in_all(group) | banner
        figure_lines = _lines_of_play(steps) if question is None else _figure_lines(group, usual)
        endings = [_last_words(step, usual, figure_lines) for step in group]
        different = {tuple(each.phrase for each in ending) for ending in endings if ending}
        if len(different) > 1 or question is None:
            for phrase, is_required in _alternatives(endings).items():
                known[phrase] = known.get(phrase, False) or is_required
    return known | _lone_endings(steps, known)
