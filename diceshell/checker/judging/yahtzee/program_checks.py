"""The requirements of the Yahtzee exercise that can be tested only by playing the program.

If the program shows the faces that it is fed, each requirement is decided exactly. Otherwise it is
decided by statistics, and is met only if there were enough dice for the test to be able to fail.

A die is *named* if its letter is in the answer, and *stuck* if it was named but not rolled again.
scripts.py explains plain and awkward answers.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from diceshell.checker.judging.fairness import (
    FEWEST_DICE,
    FEWEST_THROWS,
    is_lopsided,
    stays_too_often,
)
from diceshell.checker.judging.yahtzee import checks
from diceshell.checker.judging.yahtzee.scripts import ALL_ROLLS, REPEATED, SPACED, is_plain
from diceshell.checker.judging.yahtzee.trial import Play, Reroll, Trial, distinct
from diceshell.checker.reporting.requirement import (
    PASSED,
    Findings,
    fault,
    inconclusive,
    requirement,
    unproved_fault,
)
from diceshell.checker.running.crashes import with_crash
from diceshell.common.errors import join_words
from diceshell.common.numbers import pluralize
from diceshell.dice import FACES
from diceshell.render.games import hand_name
from diceshell.yahtzee.hands import LETTERS

NamedDie = tuple[Reroll, str]
"""A reroll, and the letter of one die that its answer named."""
Pairs = list[tuple[int, int]]

_ANY_DIE = "a die that is named"
_FEW_GAMES = "too few different games could be played"


def _spaced(faces: Sequence[int]) -> str:
    return " ".join(map(str, faces))


def _first_line(plays: Sequence[Play]) -> int:
    """Return the line of the first roll, at which to report a fault that spans all these games."""
    return plays[0].game.rolls[0].first_line


# Dice that are not rolled again


def _named_dice(trial: Trial) -> dict[str, list[NamedDie]]:
    """Group the dice that plain answers named, by each kind of die that a bug might skip.

    The keys are descriptions for a fault's message, such as "die (e)" or "the die that is named
    last". Every die is in several groups.
    """
    groups: defaultdict[str, list[NamedDie]] = defaultdict(list)
    for reroll in trial.rerolls:
        typed = reroll.typed if is_plain(reroll.typed) else ""
        for place, letter in enumerate(typed):
            kinds = [
                _ANY_DIE,
                f"die ({letter})",
                "a die that is not named first" if place else "the die that is named first",
                f"a die that is named in reroll {reroll.number}",
                f"a die in an answer of length {len(typed)}",
                f"the die that is named in place {place + 1}",
            ]
            if place == len(typed) - 1:
                kinds.append("the die that is named last")
            if place and letter < typed[place - 1]:
                kinds.append("a die that is named out of order")
            for kind in kinds:
                groups[kind].append((reroll, letter))
    return groups


def _stuck(dice: Sequence[NamedDie], is_rigged: bool) -> list[NamedDie]:
    """Return the dice of a group that were not really rolled again.

    With the rig, a die is stuck if it kept a face that was not fed. Without it, a fair die keeps
    its face one time in six, so unchanged dice count only if there are far too many of them.
    """
    unchanged = [(reroll, letter) for reroll, letter in dice if reroll.kept_face(letter)]
    if is_rigged:
        return [
            (each, letter)
            for each, letter in unchanged
            if each.after.faces[letter] not in each.drawn
        ]
    return unchanged if stays_too_often(len(unchanged), len(dice)) else []


def _stuck_faults(kind: str, dice: Sequence[NamedDie], is_rigged: bool) -> Findings:
    """Yield a fault for each die of a group that is not really rolled."""
    stuck = _stuck(dice, is_rigged)
    usually = "although they were fed others" if is_rigged else "where a sixth would"
    for reroll, letter in stuck:
        face = reroll.after.faces[letter]
        message = (
            f"{kind} is not rolled again: {len(stuck)} of {len(dice)} kept their face, {usually}; "
            f"after the answer '{reroll.typed}', die ({letter}) is still {face}"
        )
        yield fault(reroll.after.lines[letter].number, message, topic="stuck")


def _worst_group(trial: Trial) -> tuple[str, list[NamedDie]] | None:
    """Return the description and the dice of the group that best explains the stuck dice.

    That is the group with the highest share of unchanged dice, and in a tie the largest. If a
    program ignores the last letter of each answer, it is "the die that is named last". The result
    is None if no dice are stuck.
    """
    is_rigged = trial.is_rigged
    groups = _named_dice(trial)
    stuck = {kind: len(_stuck(dice, is_rigged)) for kind, dice in groups.items()}
    if not any(stuck.values()):
        return None

    def fit(kind: str) -> tuple[float, int]:
        stayed = sum(reroll.kept_face(letter) for reroll, letter in groups[kind])
        return stayed / len(groups[kind]), stayed

    worst = max((kind for kind in groups if stuck[kind]), key=fit)
    return worst, groups[worst]


# Samples for the statistics


def _old_and_new_faces(trial: Trial) -> Pairs:
    """Return the old and the new face of each rerolled die, or nothing if any dice are stuck."""
    named = [] if _worst_group(trial) else _named_dice(trial)[_ANY_DIE]
    return [(reroll.before.faces[letter], reroll.after.faces[letter]) for reroll, letter in named]


def _first_neighbours(plays: Sequence[Play]) -> Pairs:
    """Return the faces of each pair of adjacent dice in the games' first rolls."""
    return [pair for play in plays for pair in pairwise(play.opening)]


def _rerolled_neighbours(plays: Sequence[Play]) -> Pairs:
    """Return the new faces of each pair of dice whose letters were adjacent in a plain answer."""
    pairs: Pairs = []
    for play in plays:
        for reroll in play.rerolls:
            if is_plain(reroll.typed):
                pairs += pairwise(reroll.after.faces[letter] for letter in reroll.typed)
    return pairs


def _alike(pairs: Pairs) -> int:
    return sum(left == right for left, right in pairs)


def are_often_alike(plays: Sequence[Play]) -> bool:
    """Whether over half of neighbouring dice match, which calls for more games to be sure."""
    samples = (_first_neighbours(plays), _rerolled_neighbours(plays))
    return any(2 * _alike(pairs) > len(pairs) for pairs in samples)


def _sticking_neighbours(trial: Trial, plays: Sequence[Play]) -> Pairs:
    """Return a sample of neighbouring dice that match far too often for chance, or an empty list.

    This happens when a program seeds its generator from the clock before every die.
    """
    samples = [_first_neighbours(plays)]
    if not _worst_group(trial):
        samples.append(_rerolled_neighbours(plays))
    return next((pairs for pairs in samples if stays_too_often(_alike(pairs), len(pairs))), [])


def _pair_samples(trial: Trial) -> dict[str, Pairs]:
    """Return the samples of pairs of faces that should be independent.

    Each key completes the message "a die depends on ...", as "its neighbour" does.
    """
    samples = {"its neighbour": _first_neighbours(trial.samples)}
    if not _worst_group(trial):
        samples["the die that is rolled again with it"] = _rerolled_neighbours(trial.samples)
        samples["the face that it had"] = _old_and_new_faces(trial)
    return samples


def has_enough_samples(trial: Trial) -> bool:
    """Whether every sample is large enough for its statistical test to be able to fail."""
    return all(len(pairs) >= FEWEST_THROWS for pairs in _pair_samples(trial).values())


def _uneven_faces(trial: Trial) -> tuple[str, list[int]] | None:
    """Find a sample whose faces are far from evenly spread, or return None.

    The result is the sample's name, such as "first rolls", and how often each face fell in it.
    """
    if trial.is_rigged or _sticking_neighbours(trial, trial.samples):
        return None
    opening = [face for play in trial.samples for face in play.opening]
    rerolled = [new for _, new in _old_and_new_faces(trial)]
    samples = {"all rolls": opening + rerolled, "first rolls": opening, "rerolls": rerolled}
    for where, faces in samples.items():
        counts = [faces.count(face) for face in FACES]
        if is_lopsided(counts):
            return where, counts
    return None


def _ends_on_empty_answer(play: Play) -> bool:
    """Whether a game finished normally after an empty answer.

    That counts as keeping the dice. If it left the game a roll short, `rolls` reports that.
    """
    typed = [reply.text for reply in play.run.replies if reply.topic == "reroll"]
    return typed[-1:] == [""] and not play.game.is_cut_short


# The requirements


@requirement("hands", checks.hands_are_named_rightly.wording)
def every_hand_was_seen(trial: Trial) -> Findings:
    if unseen := trial.coverage.unseen:
        yield inconclusive(f"these never came up: {join_words(map(hand_name, unseen), 'and')}")
    elif trial.opens_as_chosen and (rolls := trial.coverage.unseen_rolls):
        yield inconclusive(
            f"no hand was recognised for {len(rolls)} of the {len(ALL_ROLLS)} rolls, "
            f"such as {_spaced(rolls[0])}"
        )
    elif hands := trial.coverage.seen_with_one_face:
        yield inconclusive(
            f"these came up with only one face: {join_words(map(hand_name, hands), 'and')}"
        )


@requirement("blocks", checks.nothing_is_missing.wording)
def every_roll_has_its_hand(trial: Trial) -> Findings:
    rolls = [roll for play in trial.plays if not play.run.is_cut_short for roll in play.game.rolls]
    usual_questions = {roll.question.text for roll in rolls if roll.question and roll.hand}
    for roll in rolls:
        # Words that were not understood may be a hand, and so may those of an unusual question.
        has_odd_question = (
            usual_questions and roll.question and roll.question.text not in usual_questions
        )
        if roll.is_whole and not roll.has_remark and not has_odd_question:
            yield unproved_fault(
                roll.first_line, f"no hand is named for {_spaced(list(roll.faces.values()))}"
            )


@requirement("kept", checks.kept_dice_do_not_change.wording)
def an_empty_answer_keeps_all(trial: Trial) -> Findings:
    empty = [each for play in trial.plays for each in play.rerolls if not each.replies[0].text]
    refused = [each.replies[0].line for each in empty if len(each.replies) > 1]
    # A single case may be only timing: a slow program that woke just as the checker typed again.
    if len(refused) > 1:
        message = "an empty answer must keep all five dice, but the program waits for another"
        yield from (unproved_fault(line, message, topic="empty") for line in refused)
    elif len(empty) == len(refused) and not any(map(_ends_on_empty_answer, trial.plays)):
        yield inconclusive("no game got as far as an empty answer")


@requirement("die", checks.the_die_looks_fair.wording)
def all_faces_fall_evenly(trial: Trial) -> Findings:
    if uneven := _uneven_faces(trial):
        where, counts = uneven
        never = [str(face) for face, count in zip(FACES, counts, strict=True) if not count]
        what = f"a {join_words(never)} never falls" if never else "the faces do not fall evenly"
        message = f"{what}: in {where}, 1 to 6 fell {_spaced(counts)} times"
        rolls = ", ".join(_spaced(play.opening) for play in trial.samples[:5])
        finding = unproved_fault(_first_line(trial.samples), message, "die")
        yield finding._replace(details=(f"Its first rolls: {rolls}",))
    elif trial.is_rigged:
        shown = {face for play in trial.samples for face in play.opening}
        yield PASSED if shown == set(FACES) else inconclusive(_FEW_GAMES)
    else:
        yield PASSED if has_enough_samples(trial) else inconclusive(_FEW_GAMES)


@requirement("rerolled", "Every die that is named is rolled again")
def named_dice_are_rolled_again(trial: Trial) -> Findings:
    groups = _named_dice(trial)
    if worst := _worst_group(trial):
        yield from _stuck_faults(*worst, trial.is_rigged)
    elif all(len(groups[f"die ({letter})"]) >= FEWEST_DICE for letter in LETTERS):
        yield PASSED
    else:
        yield inconclusive(_FEW_GAMES)


def _wrongly_changed(reroll: Reroll) -> list[str]:
    """Return the letters of the dice that changed, although the answer cannot have meant them."""
    # A program may take a capital for its letter, and 1 to 5 for a to e.
    meant = reroll.typed.lower().translate(str.maketrans("12345", LETTERS))
    return [letter for letter in reroll.changed if letter not in meant]


def _later_dice(trial: Trial, typed: str) -> list[NamedDie]:
    """Return the dice named after the first character of `typed`, in each reroll with that answer.

    For "a b c d", those are b, c and d, which a program that reads only one word would miss.
    """
    # An answer that changed nothing was ignored as a whole, which is allowed.
    heeded = [reroll for reroll in trial.rerolls if reroll.typed == typed and reroll.changed]
    later = sorted(set(typed[1:]) & set(LETTERS))
    return [(reroll, letter) for reroll in heeded for letter in later]


@requirement("letters", "Other characters in an answer are ignored, or asked about")
def stray_characters_do_no_harm(trial: Trial) -> Findings:
    # Kept dice that change after plain answers too are another requirement's mistake.
    plain = [reroll for reroll in trial.rerolls if is_plain(reroll.typed)]
    keeps_dice = all(set(reroll.changed) <= set(reroll.typed) for reroll in plain)
    for play in trial.plays:
        if play.last_stray and trial.fails_on_stray(play):
            outcome = play.run.trouble or "the game ends early"
            message = f"on the answer '{play.last_stray.text}', {outcome}"
            yield with_crash(unproved_fault(play.last_stray.line, message), play.run)
        for reroll in play.rerolls:
            wrong = _wrongly_changed(reroll)
            if wrong and keeps_dice and not is_plain(reroll.typed):
                letter = wrong[0]
                message = f"the answer '{reroll.typed}' changes die ({letter})"
                right = f"({letter}) {reroll.before.faces[letter]}"
                yield fault(reroll.after.lines[letter].number, message, "changes", right)
            elif not is_plain(reroll.replies[0].text):
                yield PASSED
    if not _worst_group(trial):
        for kind, typed in (("a die named after a space", SPACED), ("a die named twice", REPEATED)):
            yield from _stuck_faults(kind, _later_dice(trial, typed), trial.is_rigged)


def _dependence_on_chosen_dice(trial: Trial) -> Findings:
    """Yield faults for rerolled dice that share one draw, or that can never repeat their face."""
    for play in trial.samples:
        for reroll in play.rerolls:
            line = reroll.after.first_line
            # Subtracting leaves the faces that are shown more often than they were drawn.
            if is_plain(reroll.typed) and (shared := reroll.new_faces - Counter(reroll.drawn)):
                face = min(shared)
                message = (
                    f"dice that are rolled again share one throw: after the answer "
                    f"'{reroll.typed}', {reroll.new_faces[face]} dice show a new {face}, from "
                    f"{pluralize(reroll.drawn.count(face), 'such throw')}"
                )
                yield fault(line, message, "shared")
            elif play.script.repeats_face and len(reroll.typed) == 1 and reroll.new_faces:
                message = "a die depends on the face that it had: it never falls the same again"
                yield fault(line, message, "changes")
    is_tested = any(play.script.repeats_face and play.rerolls for play in trial.samples)
    yield PASSED if is_tested else inconclusive(_FEW_GAMES)


def _dependence_by_statistics(trial: Trial) -> Findings:
    """Yield a fault if, in any sample of pairs, the first face helps to predict the second."""
    if _uneven_faces(trial):
        yield inconclusive("the faces do not fall evenly")
        return
    for what, pairs in _pair_samples(trial).items():
        # For two fair, independent dice, (second - first) % 6 is equally likely to be 0 to 5.
        steps = Counter((second - first) % 6 for first, second in pairs)
        if is_lopsided([steps[step] for step in range(6)]):
            yield unproved_fault(_first_line(trial.samples), _dependence(what, pairs))
            return
    yield PASSED if has_enough_samples(trial) else inconclusive(_FEW_GAMES)


def _dependence(what: str, pairs: Pairs) -> str:
    """Return the message for dice that depend on `what`, such as "its neighbour"."""
    return (
        f"a die depends on {what}: of {len(pairs)} pairs {_alike(pairs)} were alike, and a sixth "
        "should be; is each die thrown, and the generator seeded only once?"
    )


@requirement("independent", "The dice fall independently of each other")
def dice_are_independent(trial: Trial) -> Findings:
    check = _dependence_on_chosen_dice if trial.is_rigged else _dependence_by_statistics
    findings = list(check(trial))
    yield from findings
    # The rig ignores seeding, so a generator that is seeded for every die shows only without it.
    free = distinct(trial.with_dice("free"))
    pairs = _sticking_neighbours(trial, free)
    if pairs and not any(each.kind == "fault" for each in findings):
        yield unproved_fault(_first_line(free), _dependence("its neighbour", pairs))


@requirement("varies", "Games differ from each other")
def games_differ(trial: Trial) -> Findings:
    free = distinct(trial.with_dice("free"))
    if trial.is_surely_unseeded:
        opening = _spaced(free[0].opening)
        message = f"every game has the same dice, starting with {opening}; seed the generator"
        yield unproved_fault(_first_line(free), message)
    elif len(free) > 1:
        yield PASSED
