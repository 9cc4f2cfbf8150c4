"""Learns from an exercise's transcripts which outcomes it has, such as "You win" and "You lose".

An outcome is what the model says last before it ends, or before one particular question, if it
says different things there at different times.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from diceshell.checker.transcripts.facts import Passage, Passages
from diceshell.checker.transcripts.sentences import Sentence

WIN = "win"
LOSS = "loss"
DRAW = "draw"
_VERBS = {
    **dict.fromkeys(["win", "wins", "won", "winner", "beat", "beats", "defeats"], WIN),
    **dict.fromkeys(["lose", "loses", "lost", "loser", "loss", "loose", "looses"], LOSS),
    **dict.fromkeys(["draw", "drew", "tie", "tied"], DRAW),
}
_NEED_A_SIDE = _VERBS.keys() - {"win", "lose", "loose", "loss"}
_PLAYER = {"you", "player", "human", "user"}
_OPPONENT = {"computer", "cpu", "house", "dealer", "casino", "bank", "opponent", "ai", "bot", "i"}
# These only explain the rules, lose something less than the game, or count the games.
_NO_VERDICT = re.compile(
    r"\b(?:if|nobody|no one|must|need|will|to (?:win|lose))\b"
    r"|\b(?:turn|points?|score) (?:is |are )?lost\b"
    r"|\blo(?:se|ses|st) (?!by |with )(?:[\w#]+ ){0,4}(?:turn|points?|score)\b"
    r"|(?<!player )# (?:wins?|loss)$"
)


def _verb_in(sentence: Sentence) -> int | None:
    """Return the place of the token with which a sentence says who wins, if it does say that."""
    tokens = sentence.tokens
    places = [at for at, token in enumerate(tokens) if token in _VERBS]
    has_one_sense = len({_VERBS[str(tokens[at])] for at in places}) == 1
    if not has_one_sense or sentence.text.endswith("?") or _NO_VERDICT.search(sentence.shape):
        return None
    return places[0]


def verdict_of(sentence: Sentence) -> str | None:
    """Return WIN, LOSS or DRAW, as the player sees it: "The computer wins" is a LOSS."""
    place = _verb_in(sentence)
    if place is None or sentence.players:
        return None
    verb = str(sentence.tokens[place])
    before = sentence.tokens[:place]
    # The side is the one named just before the verb, or else after it: "The winner is you".
    near = [*reversed(before), *(sentence.tokens[place + 1 :] if verb == "winner" else [])]
    side = next((word for word in near if word in _PLAYER | _OPPONENT), None)
    if _VERBS[verb] == DRAW:
        return DRAW
    if side is None and near and verb in _NEED_A_SIDE:
        # "HAL wins" and "Player 2 wins" do not say whose side that is.
        return None
    is_denied = bool({"not", "t"} & set(before))
    is_reversed = (side in _OPPONENT) != is_denied
    return WIN if (_VERBS[verb] == WIN) != is_reversed else LOSS


def _stems(words: Iterable[str]) -> frozenset[str]:
    """Return words so that "pairs" is "pair" and "won" is "win"."""
    return frozenset(_VERBS.get(word, word.removesuffix("s")) for word in words)


class Outcome(NamedTuple):
    """One outcome. It is known either by its verdict or by its words.

    Attributes:
        quote: The model's sentence for it.
        words: The words that tell it from its alternatives.
    """

    quote: str
    verdict: str | None = None
    words: frozenset[str] = frozenset()


def _common_ending(passages: Sequence[Passage]) -> int:
    """Return how many sentences all the passages end with."""
    from_the_end = zip(*(reversed(passage.sentences) for passage in passages), strict=False)
    count = 0
    for sentences in from_the_end:
        if len({sentence.shape for sentence in sentences}) > 1:
            break
        count += 1
    return count


def _last_verdict(passage: Passage, sentences: Sequence[Sentence]) -> Sentence | None:
    """Return the last of a passage's first sentences that says who wins, its banner aside."""
    start = passage.facts[0].sentence if passage.facts else 0
    return next((each for each in sentences[start:][::-1] if _verb_in(each) is not None), None)


def _closing(passage: Passage, common_ending: int) -> Sentence | None:
    """Return the sentence that may be a passage's outcome: a verdict, or what follows the facts."""
    sentences = passage.sentences[: len(passage.sentences) - common_ending]
    with_facts = [fact.sentence for fact in passage.facts if fact.sentence < len(sentences)]
    after_facts = sentences[with_facts[-1] + 1 :] if with_facts else sentences
    return _last_verdict(passage, sentences) or next(iter(after_facts), None)


def _by_verdict(closings: Iterable[Sentence]) -> dict[str, Outcome]:
    """Return the outcome for each shape. All the ways of saying "You win" are one outcome."""
    outcomes: dict[str, Outcome] = {}
    by_shape = {}
    for closing in closings:
        if verdict := verdict_of(closing):
            by_shape[closing.shape] = outcomes.setdefault(verdict, Outcome(closing.text, verdict))
    return by_shape


def _by_words(closings: Sequence[Sentence]) -> dict[str, Outcome]:
    """Return an outcome for each shape, known by the words that not all of them have."""
    # The shape has none of the numbers, which are other facts.
    words = {each.shape: _stems(each.shape.replace("#", "").split()) for each in closings}
    shared = frozenset.intersection(*words.values())
    return {
        each.shape: Outcome(each.text, words=words[each.shape] - shared or words[each.shape])
        for each in reversed(closings)
    }


def _alternatives(passages: Sequence[Passage]) -> dict[str, Outcome]:
    """Return the outcomes of passages that all end the program, or all ask the same question."""
    common_ending = _common_ending(passages)
    found = [_closing(passage, common_ending) for passage in passages]
    closings = [closing for closing in found if closing]
    verdicts = _by_verdict(closings)
    has_several_verdicts = len(set(verdicts.values())) > 1
    # A question that is also asked in the middle of a turn has only remarks before it.
    closes_rounds = passages[0].is_end or all(found)
    if closes_rounds and len({closing.shape for closing in closings}) > 1:
        return _by_words(closings) | (verdicts if has_several_verdicts else {})
    if has_several_verdicts:
        return verdicts
    # Even the one ending that the transcripts show must not be turned round.
    endings = [_last_verdict(each, each.sentences) for each in passages if each.is_end]
    return _by_verdict(ending for ending in endings if ending)


def learn_outcomes(passages: Passages) -> dict[str, Outcome]:
    """Return the outcome for each shape of the model's that says one."""
    by_question: defaultdict[str | None, list[Passage]] = defaultdict(list)
    for of_transcript in passages.values():
        for passage in of_transcript:
            # A banner, or the reply to a mistyped answer, is nothing that the dice decided.
            if passage.is_end or (passage.facts and not passage.is_cut_short):
                by_question[passage.question].append(passage)
    by_shape: dict[str, Outcome] = {}
    # A win is the same outcome before "Play again?" as at the end, and so is "Two pair".
    known: dict[str, Outcome] = {}
    for group in by_question.values():
        for shape, outcome in _alternatives(group).items():
            by_shape.setdefault(shape, known.setdefault(outcome.verdict or shape, outcome))
    return by_shape


def said_by(sentence: Sentence, outcomes: Collection[Outcome]) -> Outcome | None:
    """Return the outcome that a program's sentence names in the model's words, if just one."""
    verdict = verdict_of(sentence)
    stems = _stems(sentence.words)
    by_verdict = {outcome.verdict: outcome for outcome in outcomes if outcome.verdict}
    if verdict and by_verdict:
        return by_verdict.get(verdict, Outcome(sentence.text, verdict))
    named = [outcome for outcome in outcomes if outcome.words and outcome.words <= stems]
    # "Two pair" has the word of "Pair" too, and means only the first.
    fullest = [each for each in named if not any(each.words < other.words for other in named)]
    return fullest[0] if len(fullest) == 1 else None
