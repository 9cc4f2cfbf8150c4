"""What the prompt shows during a scorecard game."""

from diceshell.common.numbers import pluralize
from diceshell.render.fitting import flow
from diceshell.render.games import DICE_WIDTH, drawn_dice
from diceshell.render.layout import Screen, digits, shorten
from diceshell.shell.core.catalog import Status
from diceshell.shell.core.state import State
from diceshell.shell.games.scorecard.session import ScorecardSession
from diceshell.shell.games.scorecard.text import ScorecardNarrator
from diceshell.yahtzee.boxes import BOXES, SHORT_NAMES, UPPER
from diceshell.yahtzee.card import UPPER_BONUS, UPPER_GOAL, Card
from diceshell.yahtzee.game import GameInProgress

_WIDE = 72


def _narrator(state: State) -> ScorecardNarrator:
    """Return the narrator of the game in progress, which has the game and the names to show."""
    session = state.session_of(ScorecardSession)
    assert session is not None
    return session.narrator(state.settings.style, session.show)


def status(state: State) -> Status:
    """Describe the round, the dice and the totals."""
    narrator = _narrator(state)
    game = narrator.game
    dice = f": {digits(game.rolls.dice)}" if game.rolls.made else ""
    position = f"round {game.round}, {narrator.names[game.seat]}{dice} | {narrator.totals()}"
    announcement = f"A game is in progress: {position}."
    beside_board = f"round {game.round}, {narrator.names[game.seat]}"
    if not game.awaits_human:
        return Status(
            position, "run", announcement, faces_example="26345 ls", beside_board=beside_board
        )
    if game.rolls.left:
        moves = "reroll, score, hint, card"
        short_moves = "ace, keep 66, fh"
    else:
        moves = "score, hint, card"
        short_moves = "just the box"
    return Status(position, moves, announcement, short_moves, beside_board=beside_board)


def _way_to_bonus(card: Card) -> str:
    """Say how far the upper bonus is."""
    if card.upper_bonus:
        return f"Upper bonus of {UPPER_BONUS} earned"
    open_faces = [face for face, box in enumerate(UPPER, 1) if card.boxes[box] is None]
    if card.upper + 5 * sum(open_faces) < UPPER_GOAL:
        return "Upper bonus out of reach"
    return f"Upper bonus: {card.upper} of {UPPER_GOAL}, {UPPER_GOAL - card.upper} to go"


def _open_boxes(game: GameInProgress, screen: Screen) -> list[str]:
    """List the open boxes, each with what it would score now; `-` if it may not be used."""
    points = {score.box: str(score.points) for score in game.scores}
    upper: list[str] = []
    lower: list[str] = []
    for box in game.cards[game.seat].position.open:
        short = SHORT_NAMES.get(box)
        label = f"{box} ({short})" if short and screen.width >= _WIDE else short or box
        half = upper if box in UPPER else lower
        half.append(f"{label} {points.get(box, '-')}" if points else label)
    gap = "   " if screen.width >= _WIDE else "  "
    return flow(upper, screen.width - 1, gap) + flow(lower, screen.width - 1, gap)


def board(state: State, screen: Screen) -> list[str]:
    """Draw the dice, the standing and the open boxes."""
    narrator = _narrator(state)
    game = narrator.game
    names = [shorten(name, 12) for name in narrator.names]
    totals = (f"{name} {total}" for name, total in zip(names, game.totals, strict=True))
    rolls = f"{pluralize(game.rolls.left, 'reroll')} left" if game.rolls.made else "not rolled yet"
    first_totals, *other_totals = flow(totals, screen.width - DICE_WIDTH - 3)
    beside = [
        f"{names[game.seat]}, round {game.round} of {len(BOXES)}",
        rolls.capitalize(),
        _way_to_bonus(game.cards[game.seat]),
        first_totals,
        "  ".join(other_totals),
    ]
    dice = game.rolls.dice if game.rolls.made else ()
    return drawn_dice(dice, beside, screen) + _open_boxes(game, screen)
