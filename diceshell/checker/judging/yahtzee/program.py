"""Decides which games a Yahtzee program plays, and then checks the results.

If the rig controls the program's dice, the checker chooses them so as to try every kind of answer
and all 252 rolls. Otherwise it plays up to several hundred games on random dice, and relies on
statistics. Either way, a few games without the rig test how the program seeds its generator.
"""

import re
import time
from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING

from diceshell.checker.judging.exercise import Given
from diceshell.checker.judging.yahtzee import checks, program_checks
from diceshell.checker.judging.yahtzee.playing import TEST_ROLL, Player, cannot_answer
from diceshell.checker.judging.yahtzee.scripts import (
    Script,
    chosen_probes,
    probes,
    shuffled,
    three_rolls_a_game,
)
from diceshell.checker.judging.yahtzee.trial import Play, Trial, distinct
from diceshell.checker.reporting.checklist import Checklist
from diceshell.checker.reporting.requirement import NotUnderstood, requirements_in
from diceshell.checker.running.checks import the_program_finishes
from diceshell.checker.running.lines import quote
from diceshell.checker.running.wasted_draws import other_openings, with_spares_as
from diceshell.yahtzee.hands import LETTERS

if TYPE_CHECKING:
    from diceshell.checker.running.program import Program

# Games run in parallel batches of this size. What to play next is decided only between batches, and
# never by elapsed time, so that the verdict is the same on any machine.
_BATCH = 16
_MOST_RANDOM_GAMES = 450
_FREE_GAMES = 4
_MOST_CRASHES = 5
_MOST_WAITS = 12


def _has_broken_down(trial: Trial) -> bool:
    """Whether to stop playing: the program has crashed too often, or has hung or hit a limit."""
    rigged = trial.with_dice("chosen", "random")
    failures = [play.run for play in rigged if play.run.is_cut_short and not play.last_stray]
    return len(failures) >= _MOST_CRASHES or any(run.ending != "ended" for run in failures)


def _play_all(player: Player, scripts: Sequence[Script]) -> None:
    """Play games in batches, unless the program breaks down."""
    for start in range(0, len(scripts), _BATCH):
        if _has_broken_down(player.trial):
            return
        player.play(scripts[start : start + _BATCH])


def _first_roll_draws(play: Play) -> int:
    """Return how many draws the program made before its first question about rerolling."""
    rerolls = (reply.drawn for reply in play.run.replies if reply.topic == "reroll")
    return next(rerolls, len(play.run.faces))


def _learn_opening(player: Player) -> None:
    """Work out which faces to feed so that the program's first roll is the chosen one.

    TEST_ROLL is tried first. If other faces come up, the program may be wasting draws, so spare
    faces are tried in various positions. The result is stored in `player.opening`, and
    `player.trial.opens_as_chosen` says whether anything worked.
    """
    script = Script("chosen", ("ab", "cde"), [TEST_ROLL])
    (first,) = player.play([script])
    player.trial.opens_as_chosen = first.opens_as_chosen
    if first.opens_as_chosen or not first.opening:
        return
    for opening in other_openings(TEST_ROLL, _first_roll_draws(first)):
        # A game that was fed in the wrong way is no evidence about the dice.
        player.trial.plays.clear()
        player.opening = with_spares_as(1, opening)
        (play,) = player.play([script._replace(stops_at_question=first.run.is_cut_short)])
        if play.opens_as_chosen:
            player.trial.opens_as_chosen = True
            return


def _play_chosen_dice(player: Player, shuffler: Random) -> None:
    """Try every kind of answer, and then show the program each roll that it has not seen."""
    trial = player.trial
    names_first_hand = bool(trial.plays[0].game.rolls[0].hand)
    _play_all(player, chosen_probes(shuffler))
    if not all(play.opens_as_chosen for play in trial.plays if play.opening):
        trial.opens_as_chosen = False
        return
    _play_all(player, three_rolls_a_game(shuffled(trial.coverage.unseen_rolls, shuffler)))
    # If rerolling is broken, some rolls are still unseen. Show each of those as a first roll.
    rest = [
        Script("chosen", ("", ""), [dice], stops_at_question=names_first_hand)
        for dice in shuffled(trial.coverage.unseen_rolls, shuffler)
    ]
    if names_first_hand:
        player.play(rest)
    else:
        _play_all(player, rest)


def _wait_for_the_clock(trial: Trial) -> None:
    """Let a second pass, for a program that is seeded by a clock that the checker cannot set."""
    time.sleep(1.05)
    trial.waits += 1


def _play_free_games(player: Player) -> None:
    """Play a few games without the rig, since rigged dice hide any mistake in seeding."""
    trial = player.trial
    script = Script("free", (LETTERS, LETTERS))
    player.play([script] * _FREE_GAMES)
    while len(distinct(trial.with_dice("free"))) == 1 and not trial.is_surely_unseeded:
        _wait_for_the_clock(trial)
        player.play([script])
    if program_checks.are_often_alike(distinct(trial.with_dice("free"))):
        player.play([script] * _BATCH * 2)


def _is_repeating(trial: Trial) -> bool:
    """Whether over four in five random games repeat an earlier game's first roll.

    That suggests a generator seeded from the clock, or not seeded at all. It does not count if all
    five dice always match each other, since only six first rolls are then possible.
    """
    plays = trial.with_dice("random")
    different = distinct(plays)
    opens_alike = len(different) > 3 and all(len(set(play.opening)) == 1 for play in different)
    return len(different) * 5 < len(plays) and not opens_alike


def _play_by_chance(player: Player, shuffler: Random) -> None:
    """Play on random dice: try every kind of answer, and then aim for the rare hands."""
    trial = player.trial
    fixed = probes(shuffler, repeats=10)
    _play_all(player, [Script("random", each, seed=shuffler.getrandbits(32)) for each in fixed])
    while len(trial.with_dice("random")) < _MOST_RANDOM_GAMES and not _has_broken_down(trial):
        if trial.coverage.is_complete and program_checks.has_enough_samples(trial):
            return
        games = _BATCH
        if _is_repeating(trial):
            if trial.is_surely_unseeded or trial.waits >= _MOST_WAITS:
                return
            _wait_for_the_clock(trial)
            games = 1
        player.play([Script("random", seed=shuffler.getrandbits(32)) for _ in range(games)])


def _refuse_without_hands(trial: Trial) -> None:
    """Raise NotUnderstood, with the cause, if no game has shown dice and their hand."""
    if trial.names_hands or any(play.run.trouble for play in trial.plays):
        return
    if any(play.game.rolls for play in trial.plays):
        raise NotUnderstood(
            "no hand was recognised after the dice; an assignment's [hands] can give other names"
        )
    raise NotUnderstood("no Yahtzee roll recognised; dice look like (a) 4")


def _refuse_without_letters(trial: Trial) -> None:
    """Raise NotUnderstood if the dice to roll again are not chosen by their letters."""
    first = trial.plays[0].run
    questions = [reply.question for reply in first.replies if reply.topic == "reroll"]
    mentions_letters = re.search(r"(?i)letter|\b[a-e]\b ?[-):=\]]", first.screen)
    took_letters = any(reroll.changed for play in trial.plays for reroll in play.rerolls)
    if questions and not mentions_letters and not took_letters:
        question = questions[0][-120:]
        raise NotUnderstood(f"the dice have no letters, and {quote(question)} does not take any")


def _refuse_second_question(trial: Trial) -> None:
    """Raise NotUnderstood if even plain letters never bring the next roll at the first try."""
    rerolls = trial.plays[0].rerolls
    if rerolls and all(len(reroll.replies) > 1 for reroll in rerolls):
        raise cannot_answer(rerolls[0].replies[0], has_dice=True)


def _play_games(program: "Program", given: Given) -> Trial:
    """Play as many games as it takes to put every requirement to the test."""
    player = Player(program, given)
    trial = player.trial
    _learn_opening(player)
    if not trial.names_hands and not _has_broken_down(trial):
        player.play([Script("random", seed=seed) for seed in range(_FREE_GAMES)])
    _refuse_without_hands(trial)
    _refuse_without_letters(trial)
    _refuse_second_question(trial)
    if trial.opens_as_chosen:
        _play_chosen_dice(player, program.random)
    if not _has_broken_down(trial):
        _play_free_games(player)
    if not trial.is_rigged:
        _play_by_chance(player, program.random)
    return trial


def try_out(program: "Program", given: Given, checklist: Checklist) -> None:
    """Play the program, and check what it printed and how it behaved."""
    trial = _play_games(program, given)
    plain = [play for play in trial.plays if not trial.fails_on_stray(play)]
    # Without the rig, pauses are not skipped, so even a correct program may run out of time.
    timely = [play for play in plain if play.script.dice != "free" or not play.run.is_out_of_time]
    checklist.check([the_program_finishes], [[play.run for play in timely]])
    # Chosen or repeated games would skew the fairness test for logs, so program_checks.py has its
    # own.
    of_logs = [each for each in requirements_in(checks) if each.id != "die"]
    checklist.check(of_logs, (play.game for play in timely))
    checklist.check(requirements_in(program_checks), [trial])
