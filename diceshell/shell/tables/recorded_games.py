"""Rebuilds games from the moves stored in the records file.

This has two uses. A game that ended before the solver had finished was recorded without its costs,
and is judged here later. And `retry` needs the positions of a person's past mistakes.
"""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from diceshell.common import cache
from diceshell.common.slow_work import no_progress
from diceshell.shell.core.context import Context
from diceshell.shell.core.engine import HUMAN, GameInProgress
from diceshell.shell.core.json_fields import Field
from diceshell.shell.core.saves import had_real_dice
from diceshell.shell.core.session import Session
from diceshell.shell.tables.records import PlayerResult, judgement_of

_JUDGEMENTS_CACHE = "costs-v3.bin"

Judgements = dict[str, dict[str, object]]
"""The result of `judgement_of` for each human in one game, by name."""


def _table_of(context: Context, result: PlayerResult) -> Session:
    """Rebuild the table, with its rules and players, at which a recorded game was played."""
    line = Field(result.line)
    kind = context.catalog.empty_tables[result.game]
    if line.has("seats"):
        pairs = (seat.items(2) for seat in line.at("seats").items())
        seats = [(name.text(), word.text()) for name, word in pairs]
    else:
        seats = [(name.text(), HUMAN) for name in line.at("unjudged").at("names").items()]
    # A user's own strategy may not exist in this shell. The stored moves say what every seat
    # did, so any seat that is not one of the standard opponents can be treated as a human.
    players = [(name, word if word in kind.opponents else HUMAN) for name, word in seats]
    table = kind.with_saved_rules(line.at("rules")).with_players(players, {})
    table.check_seated()
    return table


def _game_after(table: Session, moves: Field) -> GameInProgress:
    """Return a new game at `table` with the stored, space-separated moves played."""
    game = table.new_game()
    for move in moves.text().split():
        game = game.after(move)
    return game


def _judge(context: Context, result: PlayerResult) -> Judgements:
    """Replay an unjudged game from its stored moves, and work out each human's costs."""
    unjudged = Field(result.line).at("unjudged")
    table = _table_of(context, result)
    game = _game_after(table, unjudged.at("moves"))
    session = replace(table, finished=game, real_dice=had_real_dice(unjudged, default=False))
    lessons = session.lessons(no_progress)
    judgements = {name: judgement_of(own) for name, own in lessons.items()}
    if "seats" not in result.line:
        # Without `seats`, the rival's strategy is unknown, so a mistake cannot be told apart from
        # a move that gave up points in order to win. Only the total cost is reliable.
        return {name: {"cost": each["cost"]} for name, each in judgements.items()}
    return judgements


def with_judgements(context: Context, results: Sequence[PlayerResult]) -> list[PlayerResult]:
    """Return `results` with the costs filled in for games that were recorded as unjudged.

    Judging is slow and the records file is never edited, so the costs are kept in the cache, under
    a hash of the game.
    """
    results = list(results)
    waiting = [place for place, result in enumerate(results) if result.is_unjudged]
    if not waiting:
        return results
    known: dict[str, Judgements] = json.loads(cache.fetch(_JUDGEMENTS_CACHE) or "{}")
    known_before = len(known)
    try:
        with context.progress("Judging your games", "games") as progress:
            for done, place in enumerate(waiting):
                progress(done, len(waiting))
                result = results[place]
                line = result.line
                game = repr([line["unjudged"], line.get("seats")])
                key = hashlib.sha256(game.encode()).hexdigest()[:20]
                # If the stored moves are damaged, the result keeps its score and gets no cost.
                with suppress(ValueError, KeyError):
                    if key not in known:
                        known[key] = _judge(context, result)
                    judgement = known[key][result.name]
                    cost = judgement["cost"]
                    assert isinstance(cost, float)
                    results[place] = result._replace(cost=cost, later_judgement=judgement)
    finally:
        if len(known) > known_before:
            cache.store(_JUDGEMENTS_CACHE, json.dumps(known).encode())
    return results


def positions_in(context: Context, result: PlayerResult) -> Iterator[tuple[Session, str]]:
    """Yield the mistakes stored in a result, for `retry`.

    Each is a pair: a table with the game set up just before the mistake, and the move played.
    """
    player = Field(result.player)
    for position in player.at("positions").items() if player.has("positions") else ():
        table = _table_of(context, result)
        session = replace(table, game=_game_after(table, position.at("moves")))
        session.check_awaits_human()
        yield session, position.at("played").text()
