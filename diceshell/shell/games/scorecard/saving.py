"""Scorecard Yahtzee's part of a save file."""

import re
from collections import Counter
from fractions import Fraction

from diceshell.shell.core.game import Saving
from diceshell.shell.core.json_fields import Field
from diceshell.shell.games.scorecard.session import ScorecardSession
from diceshell.yahtzee import BOXES, Record, Statistics, Table
from diceshell.yahtzee.card import HIGHEST_SCORE, JOKER_RULES, UPPER_BONUS, YAHTZEE_BONUS


class ScorecardSaving(Saving[Table, Statistics]):
    """Saves the joker rule and each player's record."""

    def encode_rules(self, table: Table) -> dict[str, object]:
        """Return the joker rule."""
        return {"joker": table.joker}

    def decode_rules(self, saved: Field) -> ScorecardSession:
        """Return an empty table with the saved joker rule."""
        return ScorecardSession.open(saved.at("joker").choice(JOKER_RULES))

    def encode_statistics(self, statistics: Statistics) -> dict[str, object]:
        """Return the records, with wins as exact fractions and scores as pairs."""
        players = [
            record._asdict() | {"wins": str(record.wins), "scores": sorted(record.scores.items())}
            for record in statistics.players
        ]
        return {"games": statistics.games, "players": players}

    def decode_statistics(self, saved: Field, seats: int) -> Statistics:
        """Read the records, refusing any that no games could give."""
        games = saved.at("games").number()
        records = tuple(_decode_record(seat, games) for seat in saved.at("players").items(seats))
        wins = sum(record.wins for record in records)
        saved.require(wins == games, "has wins that do not add up to its games")
        return Statistics(games, records)


def _decode_record(saved: Field, games: int) -> Record:
    """Read one player's record."""
    wins = saved.at("wins")
    fraction = re.fullmatch(r"[0-9]{1,80}(/[1-9][0-9]{0,80})?", wins.text())
    wins.require(fraction, "must be a whole number or a fraction such as 7/2")
    pairs = (pair.items(2) for pair in saved.at("scores").items())
    scores = Counter({score.number(0, HIGHEST_SCORE): n.number(1) for score, n in pairs})
    boxes = saved.at("boxes").numbers(len(BOXES))
    upper, extra = (saved.at(key).number(0, games) for key in ("upper_bonuses", "yahtzee_bonuses"))
    saved.require(scores.total() == games, "has scores that do not add up to the games")
    unexplained = sum(score * n for score, n in scores.items()) - sum(boxes) - UPPER_BONUS * upper
    saved.require(
        unexplained % YAHTZEE_BONUS == 0 and extra <= unexplained // YAHTZEE_BONUS <= 12 * extra,
        "has boxes and bonuses that do not add up to its scores",
    )
    return Record(Fraction(wins.text()), scores, boxes, upper, extra)
