"""Gutsy's part of a save file."""

from diceshell.common.limits import MAX_COMPARED, MAX_GOAL
from diceshell.gutsy import Statistics, Table
from diceshell.gutsy.strategies.kinds import rule_strategy
from diceshell.shell.core.game import Saving
from diceshell.shell.core.json_fields import Field
from diceshell.shell.core.state import State
from diceshell.shell.games.gutsy.session import GutsySession


class GutsySaving(Saving[Table, Statistics]):
    """Saves the goal and the counts."""

    def encode_rules(self, table: Table) -> dict[str, object]:
        """Return the goal."""
        return {"goal": table.goal}

    def decode_rules(self, saved: Field) -> GutsySession:
        """Return an empty table with the saved goal."""
        return GutsySession.open(saved.at("goal").number(1, MAX_GOAL))

    def encode_statistics(self, statistics: Statistics) -> dict[str, object]:
        """Return the counts under their own names."""
        return statistics._asdict()

    def decode_statistics(self, saved: Field, seats: int) -> Statistics:
        """Read the counts, refusing any that no games could give."""
        games, to_win = saved.at("games").number(), saved.at("winner_throws").number()
        faces = saved.at("faces").numbers(6)
        wins, throws, reached = (saved.at(k).numbers(seats) for k in ("wins", "throws", "reached"))
        saved.require(sum(wins) == games, "has wins that do not add up to its games")
        saved.require(sum(faces) == sum(throws), "has faces that do not add up to its throws")
        saved.require(
            all(wins[seat] <= reached[seat] <= throws[seat] for seat in range(seats)),
            "has more wins than banked turns, or more of those than throws",
        )
        saved.require(
            games <= to_win <= sum(throws) and (games or not sum(throws)),
            "has throws that do not fit its games",
        )
        return Statistics(games, faces, wins, throws, reached, to_win)


def encode(state: State) -> dict[str, object]:
    """Return the user's own strategies. Only a save that has some needs format 2."""
    return {"format": 2, "strategies": state.strategies} if state.strategies else {}


def decode(saved: Field, state: State) -> State:
    """Return `state` with what `encode` wrote."""
    if saved.at("format").number() < 2:
        return state
    rules = saved.at("strategies").members()
    saved.at("strategies").require(len(rules) <= MAX_COMPARED, f"holds over {MAX_COMPARED} rules")
    checked = [rule_strategy(name, rule.text()) for name, rule in rules.items()]
    return state._replace(strategies={each.word: each.kind.summary for each in checked})
