"""The requirements of the one-hand Yahtzee exercise, in the order of the checklist."""

from collections.abc import Mapping
from functools import cache
from itertools import pairwise

from diceshell.checker.judging.fairness import unfair_die_note
from diceshell.checker.judging.yahtzee import patterns
from diceshell.checker.judging.yahtzee.parse import LoggedGame, LoggedRoll
from diceshell.checker.reporting.requirement import (
    PASSED,
    Findings,
    fault,
    note,
    requirement,
    skipped_part,
    unproved_fault,
    unusual,
)
from diceshell.checker.running.lines import quote
from diceshell.common.numbers import pluralize
from diceshell.render.games import GAME_OVER, REROLL_QUESTION, WELCOME, hand_line
from diceshell.yahtzee.hands import ROLLS, Hand, best_hand


@cache
def _hand_of(*dice: int) -> Hand:
    """Return the best hand. It is cached, since a long log repeats the 7,776 rolls many times."""
    return best_hand(dice)


def _kept_dice(game: LoggedGame, index: int) -> dict[str, int]:
    """Return the faces, by letter, that were kept going into roll `index`; empty if unknown."""
    if index == 0:
        return {}
    before = game.rolls[index - 1]
    if before.answer is None or not (before.is_whole and game.rolls[index].is_whole):
        return {}
    return {letter: face for letter, face in before.faces.items() if letter not in before.answer}


def _names_hand(roll: LoggedRoll, corrections: Mapping[str, int]) -> bool:
    """Whether the printed hand is right for the dice, once `corrections` replace their faces."""
    return roll.named == _hand_of(*(roll.faces | dict(corrections)).values())


def _has_wrong_hand(game: LoggedGame, index: int) -> bool:
    """Whether the printed hand fits neither the printed dice nor those that were really kept."""
    roll = game.rolls[index]
    fits = not roll.hand or _names_hand(roll, {}) or _names_hand(roll, _kept_dice(game, index))
    return not fits


def _changed_dice(game: LoggedGame, index: int) -> list[str]:
    """Return the letters of the dice that were kept going into roll `index`, but changed.

    One misprinted face should give only one fault, so two cases are excused. A die may go back to
    the face that it should have kept a roll earlier. And if the previous roll's hand was wrong for
    its printed dice, but is right for the faces shown here, the misprint was in that roll.
    """
    kept = _kept_dice(game, index)
    faces = game.rolls[index].faces
    kept_earlier = _kept_dice(game, index - 1)
    changed = [
        letter for letter in kept if faces[letter] not in (kept[letter], kept_earlier.get(letter))
    ]
    if changed and _has_wrong_hand(game, index - 1):
        explained = _names_hand(game.rolls[index - 1], {letter: faces[letter] for letter in kept})
        return [] if explained else changed
    return changed


@requirement("faces", "Every roll shows five dice from 1 to 6")
def rolls_show_five_dice(game: LoggedGame) -> Findings:
    for roll in game.rolls:
        impossible = [letter for letter, face in roll.faces.items() if not 1 <= face <= 6]
        if roll.is_whole:
            yield PASSED
        elif impossible:
            message = f"printed the face {roll.faces[impossible[0]]}; a die shows 1 to 6"
            yield fault(roll.lines[impossible[0]].number, message)
        elif not (game.is_cut_short and roll is game.rolls[-1]):
            yield unproved_fault(
                roll.first_line, f"printed {len(roll.faces)} dice; a roll has 5", "count"
            )


@requirement("hands", "The best hand is named rightly")
def hands_are_named_rightly(game: LoggedGame) -> Findings:
    for index, roll in enumerate(game.rolls):
        if not roll.is_whole:
            continue
        if roll.hand is None:
            yield skipped_part("rolls after which no hand was recognised")
        elif _has_wrong_hand(game, index):
            dice = list(roll.faces.values())
            right = hand_line(_hand_of(*dice))
            message = (
                f"printed {quote(roll.hand.text)}; {' '.join(map(str, dice))} is {quote(right)}"
            )
            yield fault(roll.hand.number, message, topic=right, right=right)
        elif roll.second_hand:
            message = (
                f"printed {quote(roll.second_hand.text)} after {quote(roll.hand.text)}; "
                "only the best hand is named"
            )
            yield fault(roll.second_hand.number, message, topic="second")
        else:
            yield PASSED


@requirement("kept", "Kept dice do not change")
def kept_dice_do_not_change(game: LoggedGame) -> Findings:
    for index, (before, roll) in enumerate(pairwise(game.rolls), 1):
        if before.answer is None or not (before.is_whole and roll.is_whole):
            yield skipped_part("kept dice, where the log does not show the answer")
        elif changed := _changed_dice(game, index):
            letter = changed[0]
            printed = roll.faces[letter]
            kept = before.faces[letter]
            answer = f"the answer '{before.answer}'" if before.answer else "an empty answer"
            message = (
                f"printed {printed} for die ({letter}); it was kept by {answer}, so it is {kept}"
            )
            yield fault(roll.lines[letter].number, message, right=f"({letter}) {kept}")
        elif _kept_dice(game, index):
            yield PASSED


@requirement("rolls", "A game has three rolls")
def a_game_has_three_rolls(game: LoggedGame) -> Findings:
    message = f"this game has {pluralize(len(game.rolls), 'roll')}; it must have 3"
    if len(game.rolls) > ROLLS:
        yield fault(game.rolls[ROLLS].first_line, message, "more")
    elif len(game.rolls) == ROLLS:
        yield PASSED
    elif game.rolls and not game.is_cut_short:
        line = game.game_over.number if game.game_over else game.rolls[-1].last_line
        yield fault(line, message, "fewer")


@requirement("blocks", "No part of the output is missing")
def nothing_is_missing(game: LoggedGame) -> Findings:
    if not game.rolls or game.is_cut_short:
        return
    yield PASSED
    if not game.was_welcomed:
        yield note(game.rolls[0].first_line, f"'{WELCOME}' is missing", "welcome")
    for roll in game.rolls:
        if roll.is_whole and not roll.hand:
            yield note(roll.first_line, "no hand is named for these dice", "hand")
    for before, roll in pairwise(game.rolls):
        if not before.question:
            yield note(roll.first_line, f"'{REROLL_QUESTION}' is missing", "question")
    if len(game.rolls) == ROLLS and not game.game_over:
        yield note(game.rolls[-1].last_line, f"'{GAME_OVER}' is missing", "over")


@requirement("wording", "Spacing, punctuation and labels are as usual")
def wording_is_as_usual(game: LoggedGame) -> Findings:
    expected = [(game.welcome, WELCOME, "welcome"), (game.game_over, GAME_OVER, "over")]
    for roll in game.rolls:
        expected.append((roll.question, REROLL_QUESTION, "question"))
        # Going backwards, the first die of each line overwrites the others on it.
        first_on_line = {line: letter for letter, line in reversed(roll.lines.items())}
        for line, letter in sorted(first_on_line.items()):
            expected.append((line, f"({letter}) {roll.faces[letter]}", "dice"))
        if roll.is_whole and roll.hand and _names_hand(roll, {}):
            usual = hand_line(_hand_of(*roll.faces.values()))
            if not roll.is_renamed and not patterns.is_synonym(roll.hand.text, usual):
                expected.append((roll.hand, usual, "hand"))
    for printed, usual, topic in expected:
        if printed:
            yield PASSED if printed.text == usual else unusual(printed.number, usual, topic)


@requirement("die", "The die looks fair")
def the_die_looks_fair(game: LoggedGame) -> Findings:
    if game.all_faces:
        yield from unfair_die_note(*game.all_faces)
