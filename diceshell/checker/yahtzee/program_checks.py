"""The requirements of the Yahtzee exercise that show only when the checker plays the program."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from diceshell.checker.fairness import FEWEST_DICE, is_lopsided, stays_too_often
from diceshell.checker.requirement import HELD, Findings, fault, requirement, untested
from diceshell.checker.yahtzee import checks
from diceshell.checker.yahtzee.trial import REPEATED, SPACED, Reroll, Trial, is_plain
from diceshell.common.errors import join_words
from diceshell.dice import FACES
from diceshell.render.games import hand_name
from diceshell.yahtzee.hands import LETTERS

NamedDie = tuple[Reroll, str]
"""A reroll, and the letter of one die that its answer named."""

_ANY_DIE = "a die that is named"
_FEWEST_GAMES = 60
_FEW_GAMES = "too few different games could be played"


def _named_dice(trial: Trial) -> dict[str, list[NamedDie]]:
    """Group the dice that plain answers named, in each way that a program might skip some."""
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


def _stuck(dice: Sequence[NamedDie]) -> list[NamedDie]:
    """Return the dice that did not change, if they are far too many for chance."""
    unchanged = [(reroll, letter) for reroll, letter in dice if letter not in reroll.changed]
    return unchanged if stays_too_often(len(unchanged), len(dice)) else []


def _stuck_faults(kind: str, dice: Sequence[NamedDie]) -> Findings:
    """Yield a fault for each die of a group that is not really rolled."""
    stuck = _stuck(dice)
    for reroll, letter in stuck:
        message = (
            f"{kind} is not rolled again: {len(stuck)} of {len(dice)} kept their face, where a "
            f"sixth would; after the answer '{reroll.typed}', die ({letter}) is still "
            f"{reroll.after.faces[letter]}"
        )
        yield fault(reroll.after.lines[letter].number, message, topic="stuck")


def _worst_group(trial: Trial) -> tuple[str, list[NamedDie]] | None:
    """Return the group that best explains dice that stay: the most surely stuck, and largest."""
    groups = _named_dice(trial)
    stuck = {kind: len(_stuck(dice)) for kind, dice in groups.items()}
    if not any(stuck.values()):
        return None
    worst = max(groups, key=lambda kind: (stuck[kind] / len(groups[kind]), stuck[kind]))
    return worst, groups[worst]


def _new_faces(trial: Trial) -> list[tuple[int, int]]:
    """Return the old and the new face of each rerolled die, if rerolling works at all."""
    named = [] if _worst_group(trial) else _named_dice(trial)[_ANY_DIE]
    return [(reroll.before.faces[letter], reroll.after.faces[letter]) for reroll, letter in named]


def _neighbours(trial: Trial) -> list[tuple[int, int]]:
    """Return the pairs of dice that lie side by side in a first roll."""
    return [pair for opening in trial.distinct for pair in pairwise(opening)]


def _neighbours_stick(trial: Trial) -> bool:
    """Whether dice that are thrown together mostly show the same face."""
    pairs = _neighbours(trial)
    return stays_too_often(sum(left == right for left, right in pairs), len(pairs))


def _uneven_faces(trial: Trial) -> tuple[str, list[int]] | None:
    """Return the dice whose faces do not fall evenly, and their counts."""
    opening = [face for dice in trial.distinct for face in dice]
    rerolled = [new for _, new in _new_faces(trial)]
    samples = {"all rolls": opening + rerolled, "first rolls": opening, "rerolls": rerolled}
    for where, faces in samples.items():
        counts = [faces.count(face) for face in FACES]
        if is_lopsided(counts) and not _neighbours_stick(trial):
            return where, counts
    return None


@requirement("hands", checks.hands_are_named_rightly.wording)
def every_hand_was_seen(trial: Trial) -> Findings:
    if unseen := trial.coverage.unseen:
        yield untested(f"these never came up: {join_words(map(hand_name, unseen), 'and')}")
    elif thin := trial.coverage.thin:
        yield untested(
            f"these came up with only one face: {join_words(map(hand_name, thin), 'and')}"
        )


@requirement("kept", checks.kept_dice_do_not_change.wording)
def an_empty_answer_keeps_all(trial: Trial) -> Findings:
    empty = [each for play in trial.plays for each in play.rerolls if not each.replies[0].text]
    refused = [each.replies[0].line for each in empty if len(each.replies) > 1]
    # One alone could be a slow program that woke just as the checker typed again.
    if len(refused) > 1:
        message = "an empty answer must keep all five dice, but the program waits for another"
        yield from (fault(line, message, topic="empty") for line in refused)
    elif len(empty) == len(refused):
        yield untested("no game got as far as an empty answer")


@requirement("die", checks.the_die_looks_fair.wording)
def all_faces_fall_evenly(trial: Trial) -> Findings:
    if uneven := _uneven_faces(trial):
        where, counts = uneven
        never = [str(face) for face, count in zip(FACES, counts, strict=True) if not count]
        what = f"a {join_words(never)} never falls" if never else "the faces do not fall evenly"
        message = f"{what}: in {where}, 1 to 6 fell {' '.join(map(str, counts))} times"
        yield fault(trial.first_line, message)
    else:
        is_tested = len(trial.distinct) >= _FEWEST_GAMES
        yield HELD if is_tested else untested(_FEW_GAMES)


@requirement("rerolled", "Every die that is named is rolled again")
def named_dice_are_rolled_again(trial: Trial) -> Findings:
    groups = _named_dice(trial)
    if worst := _worst_group(trial):
        yield from _stuck_faults(*worst)
    elif all(len(groups[f"die ({letter})"]) >= FEWEST_DICE for letter in LETTERS):
        yield HELD
    else:
        yield untested(_FEW_GAMES)


def _wrongly_changed(reroll: Reroll) -> list[str]:
    """Return the letters of the dice that changed, although the answer cannot have meant them."""
    # A program may take a capital for its letter, and 1 to 5 for a to e.
    meant = reroll.typed.lower().translate(str.maketrans("12345", LETTERS))
    return [letter for letter in reroll.changed if letter not in meant]


def _later_dice(trial: Trial, typed: str) -> list[NamedDie]:
    """Return the dice that an awkward answer names after its first character."""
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
            yield fault(play.last_stray.line, f"on the answer '{play.last_stray.text}', {outcome}")
        for reroll in play.rerolls:
            wrong = _wrongly_changed(reroll)
            if wrong and keeps_dice and not is_plain(reroll.typed):
                letter = wrong[0]
                message = f"the answer '{reroll.typed}' changes die ({letter})"
                right = f"({letter}) {reroll.before.faces[letter]}"
                yield fault(reroll.after.lines[letter].number, message, "changes", right)
            elif not is_plain(reroll.replies[0].text):
                yield HELD
    if not _worst_group(trial):
        yield from _stuck_faults("a die named after a space", _later_dice(trial, SPACED))
        yield from _stuck_faults("a die named twice", _later_dice(trial, REPEATED))


@requirement("independent", "The dice fall independently of each other")
def dice_are_independent(trial: Trial) -> Findings:
    if _uneven_faces(trial):
        yield untested("the faces do not fall evenly")
        return
    samples = {"its neighbour": _neighbours(trial), "the face that it had": _new_faces(trial)}
    for what, pairs in samples.items():
        # The step from one fair die to another, counted round from 6 to 1, is itself a fair die.
        steps = Counter((second - first) % 6 for first, second in pairs)
        if is_lopsided([steps[step] for step in range(6)]):
            message = (
                f"a die depends on {what}: of {len(pairs)} pairs {steps[0]} were alike, and a "
                "sixth should be; is the generator seeded more than once?"
            )
            yield fault(trial.first_line, message)
            return
    yield HELD if len(trial.distinct) >= _FEWEST_GAMES else untested(_FEW_GAMES)


@requirement("varies", "Games differ from each other")
def games_differ(trial: Trial) -> Findings:
    if trial.is_surely_unseeded:
        (dice,) = trial.distinct
        opening = " ".join(map(str, dice))
        message = f"every game has the same dice, starting with {opening}; seed the generator"
        yield fault(trial.first_line, message)
    elif len(trial.distinct) > 1:
        yield HELD
