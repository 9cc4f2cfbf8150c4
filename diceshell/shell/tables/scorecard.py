"""Scorecard Yahtzee as a table game of the shell."""

import re
from collections import Counter
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from fractions import Fraction
from typing import Self

from diceshell.common.work import Progress
from diceshell.dice import GameDice
from diceshell.render import scorecard as render
from diceshell.render.layout import Screen, digits, shown_names, shows
from diceshell.render.spreadsheet import csv_row
from diceshell.shell.document import Node
from diceshell.shell.tables.sitting import Draw, Narrator, Played, Sitting, Write
from diceshell.yahtzee import simulation
from diceshell.yahtzee.boxes import BOXES
from diceshell.yahtzee.card import JOKER_RULES, UPPER_BONUS, YAHTZEE_BONUS
from diceshell.yahtzee.game import LiveGame, play_turns
from diceshell.yahtzee.records import (
    Record,
    Statistics,
    game_statistics,
    no_statistics,
    pool,
    winners,
)
from diceshell.yahtzee.table import STRATEGIES, Table

_FEWEST_BULK_GAMES = 10
_HIGHEST_SCORE = 1575


def _row(table: Table, number: int, totals: Sequence[int]) -> bytes:
    """Write a game's CSV row."""
    return csv_row((number, " & ".join(table.names[seat] for seat in winners(totals)), *totals))


class _Narrator(Narrator[Statistics, LiveGame]):
    """Picks the text of a scorecard game that a `--show` level wants."""

    def __init__(self, table: Table, style: str, show: str) -> None:
        """Keep the table, the style and the level."""
        self._table, self._style, self._show = table, style, show

    def heading(self, number: int) -> str:
        """Open a game."""
        return f"\nGame {number}\n" if shows(self._show, "games") else ""

    def turn(self, game: LiveGame) -> str:
        """Report a game's latest turn. A human's is always shown."""
        human = self._table.strategies[game.turns[-1].seat] == "human"
        text = render.turn_text(game, self._style) if human or shows(self._show, "turns") else ""
        if shows(self._show, "rounds") and game.seat == 0 and not game.over:
            text += f"\n{render.cards_text(game, self._style)}\n"
        return text

    def choice(self, game: LiveGame) -> str:
        """Show a human what they must decide."""
        return render.choice_text(game, self._style)

    def ending(self, game: LiveGame, pooled: Statistics) -> str:
        """Close a game."""
        return render.ending_text(game, self._style) if shows(self._show, "games") else ""

    def final(self, pooled: Statistics) -> str:
        """Close the run."""
        if not shows(self._show, "final"):
            return ""
        gap = "\n" * shows(self._show, "games")
        return gap + render.final_text(self._table, pooled, self._style)

    def play(
        self, dice: GameDice, pooled: Statistics, write: Write, with_row: bool
    ) -> Played[Statistics, LiveGame]:
        """Play one game of automatic players, writing it out as it goes."""
        write(self.heading(pooled.games + 1))
        for game in play_turns(self._table, dice):
            write(self.turn(game))
        pooled = pool(pooled, game_statistics(game.cards))
        write(self.ending(game, pooled))
        totals = [card.total for card in game.cards]
        return Played(pooled, _row(self._table, pooled.games, totals) if with_row else b"", game)

    def play_bulk(
        self, seed: int, games: range, pooled: Statistics, write: Write, with_rows: bool
    ) -> Generator[Played[Statistics, LiveGame], None, None]:
        """Play all of these seeded games if they are many and unseen, and otherwise none."""
        if shows(self._show, "games") or len(games) < _FEWEST_BULK_GAMES:
            return
        from diceshell.yahtzee.bulk import play_blocks

        with closing(play_blocks(self._table, seed, games)) as blocks:
            for counts, totals in blocks:
                numbered = enumerate(totals if with_rows else [], pooled.games + 1)
                rows = b"".join(_row(self._table, *game) for game in numbered)
                pooled = pool(pooled, counts)
                yield Played(pooled, rows)


class ScorecardSitting(Sitting[Table, Statistics, LiveGame]):
    """A scorecard table."""

    name = "scorecard"
    strategies = STRATEGIES
    strategy_heading = "Strategy"

    @classmethod
    def opened(cls, joker: str, players: Iterable[tuple[str, str]] = ()) -> Self:
        """Return a table before any game."""
        table = Table(players, joker)
        return cls(table, no_statistics(table))

    @property
    def players(self) -> list[tuple[str, str]]:
        """Each seat's name and strategy."""
        return list(zip(self.table.names, self.table.strategies, strict=True))

    @property
    def title(self) -> str:
        """The game and its joker rule."""
        return f"Scorecard Yahtzee with {self.table.joker} jokers"

    @property
    def has_dice(self) -> bool:
        """Whether five lettered dice lie before a human."""
        return self.game is not None and self.game.awaits_human

    def seated(self, players: Iterable[tuple[str, str]]) -> Self:
        """Return a fresh sitting with these players and the same joker rule."""
        return self.opened(self.table.joker, players)

    def prepare(self, progress: Progress) -> None:
        """Solve the game if an optimal player is seated."""
        simulation.prepare(self.table, progress)

    def narrator(self, style: str, show: str) -> _Narrator:
        """Return what prints this table's games."""
        return _Narrator(self.table, style, show)

    def new_game(self) -> LiveGame:
        """Return a game before its first roll."""
        return LiveGame.start(self.table)

    def roll(self, game: LiveGame, letters: str, draw: Draw) -> LiveGame:
        """Roll these dice for the player whose turn it is."""
        lying = f" (from {digits(game.rolls.dice)})" if game.rolls.made else ""
        question = f"Faces of {' '.join(letters)} for {self.table.names[game.seat]}{lying}: "
        faces = draw(len(game.turns), game.rolls.thrown, len(letters), question)
        return game.roll(letters, iter(faces))

    def step(self, game: LiveGame, draw: Draw) -> LiveGame:
        """Make a turn's first roll, or let an automatic player decide."""
        box, letters = game.automatic_move()
        return game.score(box) if box else self.roll(game, letters, draw)

    def counted(self, game: LiveGame) -> Played[Statistics, LiveGame]:
        """Add a finished game to the statistics."""
        return Played(pool(self.statistics, game_statistics(game.cards)), b"", game)

    def csv_heading(self) -> list[str]:
        """Return the names of the CSV columns."""
        return ["game", "winner", *(f"total_{seat + 1}" for seat in range(len(self.table.names)))]

    def statistics_text(self, style: str, screen: Screen) -> str:
        """Return the results, the boxes' means and the histograms."""
        return render.statistics_text(self.table, self.statistics, style, screen)

    def statistics_json(self) -> dict[str, object]:
        """Return each player's results, in seat order."""
        games = self.statistics.games
        players = [
            {
                "name": name,
                "strategy": strategy,
                "wins": render.plain_number(record.wins),
                "mean": record.mean,
                "sd": record.sd,
                "boxes": {
                    box: total / games if games else None
                    for box, total in zip(BOXES, record.boxes, strict=True)
                },
                "upper_bonuses": record.upper_bonuses,
                "yahtzee_bonuses": record.yahtzee_bonuses,
            }
            for (name, strategy), record in zip(self.players, self.statistics.players, strict=True)
        ]
        return {"game": self.name, "joker": self.table.joker, "games": games, "players": players}

    def situation(self, game: LiveGame, style: str) -> tuple[str, str]:
        """Return the round, the dice and the totals, and a human's moves."""
        names = shown_names(self.table.names, style)
        dice = f": {digits(game.rolls.dice)}" if game.rolls.made else ""
        totals = ", ".join(f"{n} {card.total}" for n, card in zip(names, game.cards, strict=True))
        moves = f"{'reroll, ' * bool(game.rolls.left)}score, hint, card"
        return f"round {game.round}, {names[game.seat]}{dice} | {totals}", moves

    def saved_rules(self) -> dict[str, object]:
        """Return the joker rule."""
        return {"joker": self.table.joker}

    @classmethod
    def from_saved_rules(cls, saved: Node) -> Self:
        """Return an empty table with the saved joker rule."""
        return cls.opened(saved.at("joker").choice(JOKER_RULES))

    def saved_statistics(self) -> dict[str, object]:
        """Return the records, with wins as exact fractions and scores as pairs."""
        players = [
            record._asdict() | {"wins": str(record.wins), "scores": sorted(record.scores.items())}
            for record in self.statistics.players
        ]
        return {"games": self.statistics.games, "players": players}

    def loaded_statistics(self, saved: Node) -> Statistics:
        """Read the records, refusing any that no games could give."""
        games = saved.at("games").number()
        players = saved.at("players").items(len(self.table.names))
        records = tuple(_loaded_record(player, games) for player in players)
        saved.require(
            sum(record.wins for record in records) == games,
            "has wins that do not add up to its games",
        )
        return Statistics(games, records)


def _loaded_record(saved: Node, games: int) -> Record:
    """Read one player's record from a save file."""
    wins = saved.at("wins")
    fraction = re.fullmatch(r"[0-9]{1,80}(/[1-9][0-9]{0,80})?", wins.text())
    wins.require(fraction, "must be a whole number or a fraction such as 7/2")
    pairs = (pair.items(2) for pair in saved.at("scores").items())
    scores = Counter({score.number(0, _HIGHEST_SCORE): n.number(1) for score, n in pairs})
    boxes = saved.at("boxes").numbers(len(BOXES))
    upper, extra = (saved.at(key).number(0, games) for key in ("upper_bonuses", "yahtzee_bonuses"))
    saved.require(scores.total() == games, "has scores that do not add up to the games")
    unexplained = sum(score * n for score, n in scores.items()) - sum(boxes) - UPPER_BONUS * upper
    saved.require(
        unexplained % YAHTZEE_BONUS == 0 and extra <= unexplained // YAHTZEE_BONUS <= 12 * extra,
        "has boxes and bonuses that do not add up to its scores",
    )
    return Record(Fraction(wins.text()), scores, boxes, upper, extra)
