"""The Gutsy requirements that can be checked only by playing the program, and not from a log.

Some share an id with a requirement in checks.py. Their findings are added to that requirement, for
example to mark it "not checked" if play never reached a boundary case.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from diceshell.checker.judging.fairness import FEWEST_THROWS, is_lopsided, stays_too_often
from diceshell.checker.judging.gutsy import checks, events
from diceshell.checker.judging.gutsy.dialogue import Dialogue
from diceshell.checker.judging.gutsy.evidence import Evidence
from diceshell.checker.judging.gutsy.landings import Landings
from diceshell.checker.judging.gutsy.parse import Parser
from diceshell.checker.reporting.requirement import (
    PASSED,
    Finding,
    Findings,
    inconclusive,
    note,
    requirement,
    skipped_part,
    unproved_fault,
)
from diceshell.checker.running.crashes import with_crash
from diceshell.checker.running.lines import contains_words
from diceshell.checker.running.run import Run
from diceshell.common.errors import join_words
from diceshell.render.layout import digits

_ASKED_FOR = {
    "players": "the number of players",
    "games": "the number of games",
    "name": "a name",
    "risk": "a risk factor",
}
_THROWS_QUOTED = 24
_FIGURES = r"\d[.,]\d|\d ?%"
_WINS = r"(?i)\bw(?:ins?|on|inner)\b|victor|champion"
_SIGNS_OF_PART = {
    "statistics": _FIGURES,
    "final statistics": _FIGURES,
    "figure": _FIGURES,
    "winner": _WINS,
    "table of wins": r"\d",
    "final table": r"\d",
    "row": r"\d",
    "turn": r"\d",
}
"""Each required part of the output, with a pattern for lines that might be that part.

If a part seems to be missing but an unrecognised line matches its pattern, the program may have
printed it in an unfamiliar format. It is then reported as not checked, rather than as a fault.
"""


class Match(NamedTuple):
    """One run of a program, and the evidence in its output.

    Attributes:
        dialogue: The answers that the checker meant to give.
        run: What the program printed, what was typed, and how it ended.
        evidence: The pieces of evidence. This is empty if no Gutsy turn was recognised.
        why_unread: The reason, if `evidence` is empty.
    """

    dialogue: Dialogue
    run: Run
    evidence: list[Evidence]
    why_unread: str = ""

    @property
    def unasked(self) -> set[str]:
        """The topics that the program never asked about."""
        games = max((piece.run_end.games for piece in self.evidence if piece.run_end), default=0)
        return self.dialogue.unasked(self.run, games)

    @property
    def throws(self) -> list[int]:
        """The faces of all its turns, in order."""
        turns = (turn for piece in self.evidence for turn in piece.turns)
        return [face for turn in turns for face in turn.printed.faces]

    def has_same_dice(self, other: "Match") -> bool:
        """Whether two matches show dice, and the same ones for as long as both go on."""
        pairs = list(zip(self.throws, other.throws, strict=False))
        return bool(pairs) and all(ours == theirs for ours, theirs in pairs)

    def blocks(self) -> list[Finding]:
        """Return the findings on missing parts, as they would be for a log."""
        return [each for piece in self.evidence for each in checks.nothing_is_missing.check(piece)]

    @property
    def is_whole(self) -> bool:
        """Whether the program got to its end, and printed every required part."""
        lacks_part = any(finding.topic in _SIGNS_OF_PART for finding in self.blocks())
        return bool(self.evidence) and not self.run.is_cut_short and not lacks_part

    def unread_lines(self) -> list[str]:
        """Return the unrecognised lines after the first turn that look as if they give results."""
        found = [
            each
            for each in Parser().events(self.run.game_lines())
            if not isinstance(each, events.Mention)
        ]
        read = {event.line for event in found}
        first_turn = min(each.line for each in found if isinstance(each, events.TurnLine))
        return [
            text
            for number, text in self.run.game_lines()
            if number > first_turn and number not in read and self._may_be_result(text)
        ]

    def _may_be_result(self, text: str) -> bool:
        """Whether a line has a decimal or a percentage, names a player, or mentions winning."""
        names_player = any(contains_words(text, name) for name in self.dialogue.players)
        return names_player or bool(re.search(_FIGURES, text) or re.search(_WINS, text))


class Trial(NamedTuple):
    """The combined results of all the runs of one program.

    Attributes:
        main: The long match, on which most requirements are judged.
        unrigged: The long match on the program's own dice. It is usually the same as `main`.
        landings: Which boundary cases occurred, in `main` or in the games played to reach them.
        with_nothing: The runs in which 0 was entered, under the topics "players" and "games".
        again: Further short matches on the program's own dice, up to the first that differed.
    """

    main: Match
    unrigged: Match
    landings: Landings
    with_nothing: Mapping[str, Run]
    again: Sequence[Match]


@requirement("risk", checks.players_stop_at_their_risk.wording)
def sums_landed_on_the_risk_factor(trial: Trial) -> Findings:
    if trial.main.unasked & {"risk", "name"}:
        yield inconclusive("no risk factor could be entered")
    elif not (trial.landings.on_risk and trial.landings.short_of_risk):
        yield inconclusive("sums never landed both exactly on a risk factor and one short of it")


@requirement("winner", checks.the_first_to_the_goal_wins.wording)
def totals_landed_on_the_goal(trial: Trial) -> Findings:
    if not (trial.landings.on_goal and trial.landings.short_of_goal):
        yield inconclusive("totals never landed both exactly on the goal and one short of it")


@requirement("blocks", checks.nothing_is_missing.wording)
def no_required_part_is_missing(trial: Trial) -> Findings:
    findings = trial.main.blocks()
    parts = {finding.topic for finding in findings} & _SIGNS_OF_PART.keys()
    lacking = set()
    if parts and not trial.main.run.is_cut_short:
        unread = trial.main.unread_lines()
        for part in sorted(parts):
            if any(re.search(_SIGNS_OF_PART[part], text) for text in unread):
                yield skipped_part("results in a form that was not recognised")
            else:
                lacking.add(part)
    for finding in findings:
        yield finding._replace(kind="fault") if finding.topic in lacking else finding


def _repeats(throws: Sequence[int]) -> bool:
    """Whether a face is far too often the same as the one before, or the first throws recur."""
    unchanged = sum(face == before for before, face in pairwise(throws))
    text = digits(throws)
    is_looping = len(text) > _THROWS_QUOTED and text[:_THROWS_QUOTED] in text[1:]
    return is_looping or stays_too_often(unchanged, len(throws) - 1)


def _first_throws(throws: Sequence[int]) -> str:
    return f"Its first throws: {' '.join(digits(throws[:_THROWS_QUOTED]))}"


@requirement("die", checks.the_die_looks_fair.wording)
def all_faces_fall_evenly(trial: Trial) -> Findings:
    for match in (trial.unrigged, trial.main):
        if not match.evidence or not match.evidence[-1].all_faces:
            continue
        line, counts = match.evidence[-1].all_faces
        if is_lopsided(counts):
            fell = " ".join(map(str, counts))
            message = f"the faces do not fall evenly: 1 to 6 fell {fell} times"
            if _repeats(match.throws):
                message += "; they repeat, so seed the generator only once, at the start"
            finding = unproved_fault(line, message, "die")
            yield finding._replace(details=(_first_throws(match.throws),))
            return
        if sum(counts) >= FEWEST_THROWS:
            yield PASSED


@requirement("varies", "Games differ each time that the program is started")
def games_differ(trial: Trial) -> Findings:
    first = trial.unrigged
    if trial.again and all(map(first.has_same_dice, trial.again)):
        message = "it throws the same dice each time that it is started; seed the generator"
        finding = unproved_fault(first.run.first_line, message, "varies")
        yield finding._replace(details=(_first_throws(first.throws),))
    elif first.throws and any(match.throws for match in trial.again[-1:]):
        yield PASSED


@requirement("no_players", "0 players, and 0 games, are refused")
def nothing_to_play_is_refused(trial: Trial) -> Findings:
    for topic, run in trial.with_nothing.items():
        typed = [reply.line for reply in run.replies if reply.topic == topic]
        if not typed:
            continue
        after = " ".join(text for number, text in run.lines() if number > typed[0])
        not_refused = f"0 {topic} are not refused"
        if re.search(r"game starting|statistics|'s turn|winner", after, re.IGNORECASE):
            yield note(typed[0], f"{not_refused}: the program starts to play", topic)
        elif run.trouble and (run.has_crash_report or run.ending == "stopped"):
            yield with_crash(note(typed[0], f"{not_refused}: {run.trouble}", topic), run)
        elif run.ending in ("ended", "enough"):
            yield PASSED


@requirement("asks", "It asks for the players, the games, the names and the risk factors")
def the_table_is_asked_for(trial: Trial) -> Findings:
    main = trial.main
    if not main.unasked:
        yield PASSED
        return
    missing = join_words(text for topic, text in _ASKED_FOR.items() if topic in main.unasked)
    message = f"it never asks for {missing}"
    sums = [turn.points for piece in main.evidence for turn in piece.turns if turn.points]
    if "risk" in main.unasked and sums:
        message += f"; everyone stops at {min(sums)}"
    typed = [reply.line for reply in main.run.replies if reply.topic in _ASKED_FOR]
    yield unproved_fault(typed[-1] if typed else main.run.first_line, message)


@requirement("games", checks.games_are_counted_rightly.wording)
def all_games_were_seen(trial: Trial) -> Findings:
    if trial.main.run.is_cut_short:
        yield inconclusive("the program did not get through all the games")
