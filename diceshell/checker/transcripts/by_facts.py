"""Judges attempts by their facts: the numbers, the outcomes, and where they ask and end.

A stretch that has the model's very words always passes.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from diceshell.checker.transcripts.announcements import Announcement, Vocabulary
from diceshell.checker.transcripts.attempt import (
    ENDS_EARLY,
    STILL_WAITS,
    Attempt,
    Difference,
    trouble_in,
)
from diceshell.checker.transcripts.by_lines import judge_by_lines, quote
from diceshell.checker.transcripts.comparing import has_same_words
from diceshell.checker.transcripts.facts import last_shape, learn_facts
from diceshell.checker.transcripts.format import Transcript
from diceshell.checker.transcripts.outcomes import learn_outcomes
from diceshell.checker.transcripts.playing import Stage
from diceshell.checker.transcripts.scenes import Scene, lucky_facts, missing_fact, without_strays
from diceshell.checker.transcripts.sentences import (
    Sentence,
    numbers_in,
    sentences_of,
)

# The same pause may serve both in the game and after it.
_PAUSE = re.compile(r"(?:press|hit) (?:enter|return|any key)(?: to continue)?$")
_THROWS_ON = "the program throws more dice than the rules call for"


def _wrong_ending(last: Scene) -> Difference | None:
    """Return the difference if a program does not ask or end where the model does."""
    attempt = last.attempt
    run = attempt.run
    if last.passage.is_end:
        has_ended = run.ending == "ended" and not trouble_in(run)
        # After one last "Press Enter" it may say goodbye, and throw no more.
        is_over = has_ended and len(run.faces) == attempt.drawn_by(last.stretch)
        message = "" if is_over else trouble_in(run) or STILL_WAITS
    else:
        is_waiting = attempt.asks_at_the_end or run.ending == "enough"
        message = "" if is_waiting or last.passage.is_cut_short else ENDS_EARLY
    return attempt.differs_at_end(last.stretch, message) if message else None


def _misplaced_questions(scenes: Sequence[Scene]) -> Iterator[tuple[Scene, Difference]]:
    """Yield where a last question is one of the game's own, or the other way round."""
    lasts = [scene for scene in scenes if scene.is_last and scene.attempt.asks_at_the_end]
    in_game = {last_shape(scene.sentences) for scene in scenes if not scene.is_last}
    at_exit = {last_shape(scene.sentences) for scene in lasts if scene.passage.is_end} - in_game
    for scene in lasts:
        question = last_shape(scene.sentences)
        if scene.passage.is_end and question in in_game and not _PAUSE.search(question):
            yield scene, scene.attempt.differs_at_end(scene.stretch, STILL_WAITS)
        elif scene.passage.question is not None and question in at_exit:
            yield scene, scene.attempt.differs_at_end(scene.stretch, ENDS_EARLY)


class FactsJudge:
    """Judges one program by the facts of an exercise's transcripts."""

    def __init__(self, stage: Stage, transcripts: Sequence[Transcript]) -> None:
        self._stage = stage
        self.passages = learn_facts(transcripts)
        self._outcomes = learn_outcomes(self.passages)

    def _scenes(self, attempt: Attempt) -> Iterator[Scene]:
        """Yield a scene for each stretch that was reached."""
        for stretch, output in enumerate(attempt.outputs):
            sentences = sentences_of(output)
            numbers = list(numbers_in(sentences, also_spelled=True))
            passage = self.passages[attempt.transcript.path][stretch]
            yield Scene(attempt, stretch, passage, sentences, numbers)

    def scenes(self, attempts: Sequence[Attempt]) -> list[Scene]:
        """Return the scenes of all the attempts, without the numbers that are only wording."""
        return without_strays([scene for each in attempts for scene in self._scenes(each)])

    def wrong_course(self, attempt: Attempt) -> Difference | None:
        """Return the difference if the program does not ask, end and throw as the model does."""
        *_, last = self._scenes(attempt)
        if not last.is_last:
            return attempt.differs_at_end(last.stretch, ENDS_EARLY)
        if difference := _wrong_ending(last):
            return difference
        if self._stage.shows_other_dice(attempt, also_later=not last.passage.is_cut_short):
            return attempt.differs_at_end(last.stretch, _THROWS_ON)
        return None

    def alone(self, attempt: Attempt) -> Attempt:
        """Return an attempt with the first difference in its numbers or in its course."""
        by_words = judge_by_lines(has_same_words, attempt)
        if by_words.difference is None:
            return by_words
        missing = next(filter(None, map(missing_fact, self._scenes(attempt))), None)
        return attempt._replace(difference=missing or self.wrong_course(attempt))

    def _announcements(self, scene: Scene) -> Iterator[Announcement]:
        """Yield what a scene has for each outcome, from the fact before it to the next such."""
        facts = scene.passage.facts
        shown = scene.shown

        def start_for(place: int) -> int:
            """Return the place of the printed sentence with the last fact up to the model's."""
            count = sum(fact.sentence <= place for fact in facts)
            return shown[:count][-1].sentence if shown[:count] else 0

        places = [
            at for at, each in enumerate(scene.passage.sentences) if each.shape in self._outcomes
        ]
        groups = [(start, list(group)) for start, group in groupby(places, start_for)]
        ends = [*(start for start, _ in groups[1:]), len(scene.sentences)]
        is_optional = not facts and not scene.attempt.transcript.stretches[scene.stretch].faces
        # Whatever stands before the first fact may be a banner, which names every outcome.
        begin = shown[0].sentence if shown and scene.stretch == 0 else 0
        for (start, group), end in zip(groups, ends, strict=False):
            said = [scene.passage.sentences[at] for at in group]
            outcomes = tuple(key for key, _ in groupby(self._outcomes[each.shape] for each in said))
            before, after = scene.sentences[begin:start], scene.sentences[start:end]
            yield Announcement(
                outcomes, said[0].line, before, after, is_optional and not outcomes[0].verdict
            )
            begin = end

    def _in_play(self, scene: Scene) -> list[Sentence]:
        """Return a scene's sentences from the transcript's first fact on, which are no banner."""
        earlier = self.passages[scene.attempt.transcript.path][: scene.stretch]
        if any(passage.facts for passage in earlier):
            return scene.sentences
        return scene.sentences[scene.shown[0].sentence :] if scene.shown else []

    def _read_outcomes(
        self, scenes: Sequence[Scene]
    ) -> tuple[Vocabulary, list[tuple[Scene, Announcement]]]:
        """Return what the program's sentences mean, and its announcements."""
        announced = []
        elsewhere = []
        for scene in scenes:
            announcements = list(self._announcements(scene))
            announced += [(scene, announcement) for announcement in announcements]
            if not announcements and not scene.passage.is_cut_short:
                elsewhere += self._in_play(scene)
        vocabulary = Vocabulary(self._outcomes, [each for _, each in announced], elsewhere)
        return vocabulary, announced

    def wrong_outcomes(self, scenes: Sequence[Scene]) -> Iterator[tuple[Scene, Difference]]:
        """Yield where the program announces another outcome than the model, or none."""
        vocabulary, announced = self._read_outcomes(scenes)
        for scene, announcement in announced:
            fault = vocabulary.fault_in(announcement)
            if fault and not scene.has_same_words:
                output = scene.attempt.outputs[scene.stretch]
                at = fault.sentence.line if fault.sentence else len(output)
                cause = announcement.quote if fault.sentence else "no outcome"
                yield scene, Difference(scene.stretch, announcement.line, at, fault.message, cause)

    def _early_verdicts(self, scenes: Sequence[Scene]) -> Iterator[tuple[Scene, Difference]]:
        """Yield where the program says the model's "You win" after a throw that decides nothing."""
        verdicts = {shape for shape, outcome in self._outcomes.items() if outcome.verdict}
        for scene in scenes:
            passage = scene.passage
            has_outcome = any(sentence.shape in self._outcomes for sentence in passage.sentences)
            if has_outcome or passage.is_cut_short or not passage.facts or scene.has_same_words:
                continue
            for sentence in self._in_play(scene):
                if sentence.shape in verdicts:
                    message = f"printed {quote(sentence.text)} where nothing is decided yet"
                    difference = scene.attempt.differs_at_end(scene.stretch, message)
                    yield scene, difference._replace(at=sentence.line)

    def together(self, attempts: Sequence[Attempt]) -> list[Attempt]:
        """Return attempts with what shows only in all at once: strays, questions and outcomes."""
        best = {attempt.transcript.path: attempt for attempt in attempts}

        def add(scene: Scene, difference: Difference | None) -> None:
            attempt = best[scene.attempt.transcript.path]
            if difference and (difference.stretch, difference.line) < attempt.progress:
                best[attempt.transcript.path] = attempt._replace(difference=difference)

        def still_right() -> list[Scene]:
            return [
                each
                for each in scenes
                if each.stretch < best[each.attempt.transcript.path].progress[0]
            ]

        scenes = self.scenes(attempts)
        for scene in scenes:
            add(scene, missing_fact(scene))
        checks = (lucky_facts, self._early_verdicts, _misplaced_questions, self.wrong_outcomes)
        for check in checks:
            for scene, difference in list(check(still_right())):
                add(scene, difference)
        return list(best.values())

    def own_words(self, attempts: Sequence[Attempt]) -> list[tuple[str, str]]:
        """Return each announcement in the program's own words, once, beside the model's."""
        scenes = [each for each in self.scenes(attempts) if each.stretch < each.attempt.progress[0]]
        vocabulary, announced = self._read_outcomes(scenes)
        pairs: dict[object, tuple[str, str]] = {}
        for scene, announcement in announced:
            words = vocabulary.own_words(announcement)
            if words and not scene.has_same_words:
                shape = " ".join(sentence.phrase for sentence in sentences_of([words]))
                pairs.setdefault((shape, announcement.outcomes), (quote(words), announcement.quote))
        return list(pairs.values())
