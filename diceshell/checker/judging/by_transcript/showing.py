"""Lays a program's runs out for a teacher, who can then decide its mark without running it again.

Everything here is what was seen. It draws no conclusion.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from diceshell.checker.judging.by_transcript.attempt import Attempt
from diceshell.checker.judging.by_transcript.by_facts import FactsJudge
from diceshell.checker.judging.by_transcript.certainty import shared_start
from diceshell.checker.judging.by_transcript.comparing import without_wildcards
from diceshell.checker.judging.by_transcript.explaining import (
    ENDS,
    WIDTH,
    models_next_action,
    programs_next_action,
)
from diceshell.checker.judging.by_transcript.figures import StepComparison, joined, sentences_with
from diceshell.checker.judging.by_transcript.sentences import Number, Sentence, with_numbers_marked
from diceshell.checker.reporting.report import Ending, RunsSeen, ShownRun
from diceshell.checker.running.crashes import last_listed
from diceshell.render.layout import side_by_side

_MOST_EXTRA_LINES = 60
_MOST_LAST_LINES = 5


def _places_by_line(
    changed: Iterable[int],
    numbers: Sequence[Number],
    sentences: Sequence[Sentence],
    other_side: Sequence[Sentence],
) -> defaultdict[int, set[int]]:
    """Return, for each line, which of its own numbers are among the `changed` ones of a step.

    Among equal numbers, a diff may pick the wrong one. So a sentence that `other_side` has too
    gets none.
    """
    alike = {sentence.tokens for sentence in other_side}
    lines = [sentences[number.sentence].line for number in numbers]
    first_on_line = {line: at for at, line in reversed(list(enumerate(lines)))}
    places = defaultdict(set)
    for at in changed:
        if sentences[numbers[at].sentence].tokens not in alike:
            places[lines[at]].add(at - first_on_line[lines[at]])
    return places


def _marked_sides(step: StepComparison) -> tuple[list[str], list[str]]:
    """Return the model's lines and the program's, with «» round the numbers that differ."""
    changed = (at for change in step.changes for at in change.by_model)
    places = _places_by_line(changed, step.models_numbers, step.expected.sentences, step.sentences)
    by_model = [
        with_numbers_marked(without_wildcards(line) if places[at] else line, places[at])
        for at, line in enumerate(step.attempt.transcript.steps[step.place].expected)
    ]
    changed = (at for change in step.changes for at in change.printed)
    places = _places_by_line(changed, step.numbers, step.sentences, step.expected.sentences)
    printed = [
        with_numbers_marked(line, places[at], also_spelled=True)
        for at, line in enumerate(step.attempt.outputs[step.place])
    ]
    return by_model, printed


def _shown_run(id: str, steps: Sequence[StepComparison], first_differing: int) -> ShownRun:
    """Lay a whole run out beside its transcript. `first_differing` is the index of a step."""
    attempt = steps[0].attempt
    transcript = attempt.transcript
    rows = side_by_side([f"The model, in {id}"], ["The program"], WIDTH)
    focus = 0
    for place, step in enumerate(transcript.steps):
        by_model = list(step.expected)
        printed: list[str] = []
        if place < len(steps):
            by_model, printed = _marked_sides(steps[place])
            most = len(by_model) + _MOST_EXTRA_LINES
            printed = printed if len(printed) <= most else [*printed[:most], "..."]
            printed.append(programs_next_action(attempt, place))
        by_model.append(models_next_action(transcript, place))
        if step.faces:
            rows += side_by_side([f"[dice {last_listed(step.faces, ' ')}]"], [], WIDTH)
        of_step = side_by_side(by_model, printed, WIDTH)
        if place == first_differing:
            marked = (at for at, row in enumerate(of_step) if "«" in row)
            focus = len(rows) + next(marked, 0)
        rows += of_step
    return ShownRun(id, tuple(rows), focus)


def _last_lines(runs: Sequence[Sequence[Sequence[str]]]) -> tuple[list[list[str]], list[str]]:
    """Return each run's own last lines, and the lines with which every run then closes.

    Each run is the lines of its steps. Without their "Thanks for playing", the ends of the runs say
    more in little room.
    """
    lines = [[line.strip() for step in run for line in step if line.strip()] for run in runs]
    closing = shared_start([run[:0:-1] for run in lines])[::-1]
    own = [run[: len(run) - len(closing)][-_MOST_LAST_LINES:] for run in lines]
    return own, closing


def _endings(attempts: Mapping[str, Attempt]) -> tuple[list[Ending], list[str]]:
    """Return how each run ends, beside the model's end, and the lines that close every run."""
    runs = list(attempts.values())
    by_model, _ = _last_lines([[step.expected for step in run.transcript.steps] for run in runs])
    printed, closing = _last_lines([run.outputs for run in runs])
    endings = []
    for (id, attempt), model, program in zip(attempts.items(), by_model, printed, strict=True):
        action = programs_next_action(attempt, len(attempt.outputs) - 1)
        is_cut_short = not attempt.transcript.must_exit and attempt.difference is None
        if action != ENDS and not is_cut_short:
            program.append(action)
        elif len(attempt.answered) < len(attempt.transcript.answers):
            program.append("[ends early]")
        endings.append(Ending(id, attempt.difference is None, tuple(model), tuple(program)))
    return endings, closing


def _sentences_changed(step: StepComparison) -> set[int]:
    """Return the indexes of the model's sentences in which a number is changed or missing."""
    return {step.models_numbers[at].sentence for change in step.changes for at in change.by_model}


def _kinds_out_of_place(step: StepComparison) -> set[str]:
    """Return the kinds of sentence that a step has more often than the model's step has."""
    if step.has_same_words or step.expected.is_cut_short:
        return set()
    by_model = Counter(sentence.kind for sentence in step.expected.sentences)
    return set(Counter(sentence.kind for sentence in step.sentences) - by_model)


def _always_right(
    judge: FactsJudge, comparisons: Iterable[Sequence[StepComparison]]
) -> tuple[list[str], dict[str, str]]:
    """Return an example of each kind of the model's sentences that the program always matched.

    The list has those that it printed as the model does. The dictionary has those of which it
    printed the numbers in other words, under its own text. Only facts and outcomes are looked at.
    """
    examples: dict[str, str] = {}
    reworded: dict[str, tuple[str, str]] = {}
    unmatched: set[str] = set()
    for steps in comparisons:
        attempt = steps[0].attempt
        for place, expected in enumerate(judge.expected_steps(attempt.transcript)):
            with_facts = {fact.sentence for fact in expected.facts}
            step = steps[place] if place < len(steps) else None
            changed = _sentences_changed(step) if step else set()
            unmatched |= _kinds_out_of_place(step) if step else set()
            for at, sentence in enumerate(expected.sentences):
                if at not in with_facts and sentence.phrase not in judge.outcomes:
                    continue
                examples.setdefault(sentence.kind, sentence.text)
                if step is None or at in changed:
                    unmatched.add(sentence.kind)
                elif _prints(step, sentence):
                    continue
                elif at in with_facts and place <= attempt.progress[0]:
                    reworded.setdefault(sentence.kind, (sentence.text, _own_text(step, at)))
                else:
                    # After a difference it may be another game, in which numbers match by chance.
                    unmatched.add(sentence.kind)
    by_own_text = defaultdict(list)
    for kind, (by_model, own) in reworded.items():
        if kind not in unmatched:
            by_own_text[own].append(by_model)
    return (
        [text for kind, text in examples.items() if kind not in {*unmatched, *reworded}],
        {own: " / ".join(by_model) for own, by_model in by_own_text.items()},
    )


def _own_text(step: StepComparison, sentence: int) -> str:
    """Return the program's text for the numbers of the model's sentence with this index."""
    partners = step.partners.items()
    places = [own for at, own in partners if step.models_numbers[at].sentence == sentence]
    return joined(sentences_with(step.sentences, step.numbers, places))


def _other_sentences(comparisons: Iterable[Sequence[StepComparison]]) -> list[str]:
    """Return each sentence without numbers that the program prints and the model never does."""
    steps = [step for of_run in comparisons for step in of_run]
    by_model = {sentence.kind for step in steps for sentence in step.expected.sentences}
    own = (sentence for step in steps if not step.has_same_words for sentence in step.sentences)
    texts = (each.text for each in own if not each.has_numbers and each.kind not in by_model)
    return list(dict.fromkeys(texts))[:_MOST_EXTRA_LINES]


def _prints(step: StepComparison, sentence: Sentence) -> bool:
    """Whether a step has the same words and numbers as one of the model's sentences."""
    return step.has_same_words or any(sentence.tokens == own.tokens for own in step.sentences)


def runs_seen(
    judge: FactsJudge, attempts: Mapping[str, Attempt], reworded: Mapping[str, Attempt]
) -> RunsSeen:
    """Lay out all of a program's runs, the most telling first.

    Those are the ones that fail, then those in other words than the model's, and of each kind the
    shortest.

    Args:
        judge: Lines the numbers of each run up with the model's.
        attempts: The program's attempts, keyed by requirement id.
        reworded: Those that lack the model's words, with their differences in wording.
    """
    comparisons = {id: judge.steps(attempt) for id, attempt in attempts.items()}
    runs = []
    for id, attempt in attempts.items():
        difference = attempt.difference or (reworded[id].difference if id in reworded else None)
        runs.append(_shown_run(id, comparisons[id], difference.step if difference else 0))

    def order(run: ShownRun) -> tuple[bool, bool, int, int]:
        attempt = attempts[run.id]
        has_passed = attempt.difference is None
        return has_passed, run.id not in reworded, len(run.rows), len(attempt.transcript.faces)

    runs.sort(key=order)
    endings, closing = _endings(attempts)
    same_words, same_numbers = _always_right(judge, comparisons.values())
    others = _other_sentences(comparisons.values())
    return RunsSeen(runs, endings, closing, same_words, same_numbers, others)
