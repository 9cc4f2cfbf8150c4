"""Reads how a program announces each outcome: in the model's words, in its own, or wrongly."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from diceshell.checker.transcripts.by_lines import quote
from diceshell.checker.transcripts.outcomes import Outcome, said_by
from diceshell.checker.transcripts.sentences import Sentence

Outcomes = tuple[Outcome, ...]
"""What the model announces between two facts. That is nearly always one outcome."""


class Announcement(NamedTuple):
    """What a program printed where the model announces something.

    Attributes:
        line: The place of the model's line in its stretch.
        before: The program's sentences before the last fact that leads up to it.
        after: Its sentences from that fact on.
        is_optional: Whether it may stay silent, since only an answer led here, and no die.
    """

    outcomes: Outcomes
    line: int
    before: Sequence[Sentence]
    after: Sequence[Sentence]
    is_optional: bool

    @property
    def quote(self) -> str:
        """The model's words, in quotes."""
        return quote(" ".join(outcome.quote for outcome in self.outcomes))


class Fault(NamedTuple):
    """What is wrong with an announcement, and the program's sentence that shows it, if any."""

    message: str
    sentence: Sentence | None = None


class Vocabulary:
    """What one program's sentences mean, to judge by all the places where it prints them."""

    def __init__(
        self,
        outcomes: Mapping[str, Outcome],
        announcements: Sequence[Announcement],
        elsewhere: Iterable[Sentence],
    ) -> None:
        """Learn from its announcements, and from what it prints where there is no outcome."""
        self._by_shape = outcomes
        self._outcomes = set(outcomes.values())
        self._times = Counter(each.outcomes for each in announcements)
        everything = [(each.outcomes, [*each.before, *each.after]) for each in announcements]
        shares = self._shares(everything)
        self._routine = {sentence.phrase for sentence in elsewhere} | {
            sentence.phrase
            for _, sentences in everything
            for sentence in sentences
            if self._goes_with_several(sentence, shares[sentence.phrase].values())
        }
        # The model's own words always mean what they say.
        self._routine -= outcomes.keys()
        self._share = self._shares((each.outcomes, self._statement(each)) for each in announcements)

    def _shares(
        self, printed: Iterable[tuple[Outcomes, Sequence[Sentence]]]
    ) -> dict[str, dict[Outcomes, float]]:
        """Return, for each phrase, in what share of an outcome's announcements it is printed."""
        counts: defaultdict[str, Counter[Outcomes]] = defaultdict(Counter)
        for outcomes, sentences in printed:
            for phrase in {sentence.phrase for sentence in sentences}:
                counts[phrase][outcomes] += 1
        return {
            phrase: {outcomes: count / self._times[outcomes] for outcomes, count in times.items()}
            for phrase, times in counts.items()
        }

    def _goes_with_several(self, sentence: Sentence, shares: Iterable[float]) -> bool:
        """Whether a sentence means no outcome, as "Play again?" does not.

        One that names an outcome is left to be found wrong, unless it is simply always printed.
        """
        enough = 1 if said_by(sentence, self._outcomes) else 0.5
        return sum(share >= enough for share in shares) > 1

    def _special(self, sentences: Iterable[Sentence]) -> list[Sentence]:
        return [sentence for sentence in sentences if sentence.phrase not in self._routine]

    def _statement(self, announcement: Announcement) -> list[Sentence]:
        """Return the sentences that may tell the outcome. They may come before the last facts."""
        return self._special(announcement.after) or self._special(announcement.before)[-1:]

    def _said(self, sentences: Iterable[Sentence]) -> Outcomes:
        """Return the outcomes that sentences name in the model's words, without repeats."""
        named = (said_by(sentence, self._outcomes) for sentence in sentences)
        return tuple(outcome for outcome, _ in groupby(filter(None, named)))

    def _meaning(self, sentence: Sentence) -> Outcomes | None:
        """Return the outcome with which a sentence is printed more often than with any other."""
        shares = self._share[sentence.phrase]
        likeliest = [each for each, share in shares.items() if share == max(shares.values())]
        return likeliest[0] if len(likeliest) == 1 else None

    def _belongs_to_another(self, sentence: Sentence, expected: Outcomes) -> bool:
        """Whether the program always prints this sentence for some other outcome."""
        shares = self._share[sentence.phrase]
        return any(share == 1 for outcomes, share in shares.items() if outcomes != expected)

    def fault_in(self, announcement: Announcement) -> Fault | None:
        """Say what is wrong with an announcement, if anything is."""
        statement = self._statement(announcement)
        expected = announcement.outcomes
        said = self._said(statement)
        if said == expected:
            return None
        # The first to be named counts: "Well done, Bob. Better luck next time, Ann."
        if not said:
            wrong = [each for each in statement if self._belongs_to_another(each, expected)]
        elif said[: len(expected)] != expected:
            wrong = [each for each in statement if self._said([each])]
        else:
            in_models_words = (each for each in statement if each.phrase in self._by_shape)
            wrong = [
                each for each in in_models_words if self._by_shape[each.phrase] not in expected
            ]
        if wrong:
            message = f"printed {quote(wrong[0].text)} where the outcome is {announcement.quote}"
            return Fault(message, wrong[0])
        if announcement.is_optional or expected in map(self._meaning, statement):
            return None
        return Fault(f"nothing that it prints tells {announcement.quote} from the other outcomes")

    def own_words(self, announcement: Announcement) -> str | None:
        """Return the words of an announcement, if they are not the model's."""
        everything = self._special([*announcement.before, *announcement.after])
        if self._said(everything)[-len(announcement.outcomes) :] == announcement.outcomes:
            return None
        statement = self._statement(announcement)
        telling = [each for each in statement if self._meaning(each) == announcement.outcomes]
        return " ".join(sentence.text for sentence in telling) or None
