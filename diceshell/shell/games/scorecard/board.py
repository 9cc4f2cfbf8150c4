"""What the prompt shows during a scorecard game."""

from diceshell.common.numbers import pluralize
from diceshell.render.fitting import first_that_fits, flow
from diceshell.render.games import DICE_WIDTH, drawn_dice
from diceshell.render.layout import Screen, digits, shorten
from diceshell.shell.core.catalog import Status
from diceshell.shell.core.state import State
from diceshell.shell.games.five_dice import REROLL_FORMS, example_rerolls
from diceshell.shell.games.scorecard.session import ScorecardSession
from diceshell.shell.games.scorecard.text import ScorecardNarrator
from diceshell.yahtzee.boxes import BOXES, SHORT_NAMES, UPPER
from diceshell.yahtzee.card import UPPER_BONUS, UPPER_GOAL, Card
from diceshell.yahtzee.game import GameInProgress

# In a window with at least this many columns, boxes are listed under their full names.
_WIDE = 72


def _narrator(state: State) -> ScorecardNarrator:
    """Return the current game's narrator, which holds the game and the names to display."""
    session = state.session_of(ScorecardSession)
    assert session is not None
    return session.narrator(state.settings.style, session.show)


def status(state: State) -> Status:
    """Return the game's one-line status, and the moves that the toolbar should offer."""
    narrator = _narrator(state)
    game = narrator.game
    dice = f": {digits(game.rolls.dice)}" if game.rolls.made else ""
    position = f"round {game.round}, {narrator.names[game.seat]}{dice} | {narrator.totals()}"
    announcement = f"A game is in progress: {position}."
    if not game.awaits_human:
        return Status(position, "run", announcement, ["run"], ["run"])
    richest = max(game.scores, key=lambda score: score.gain)
    moves = "reroll, score, hint, card" if game.rolls.left else "score, hint, card"
    rerolls = example_rerolls(game.rolls.dice) if game.rolls.left else []
    legal_moves = [*rerolls, f"score {SHORT_NAMES.get(richest.box, richest.box)}"]
    tips = [*(REROLL_FORMS if game.rolls.left else ()), "score BOX", "hint", "card"]
    return Status(position, moves, announcement, legal_moves, tips)


def _way_to_bonus(card: Card) -> list[str]:
    """Describe the progress towards the upper bonus, in a long wording and then a short one."""
    if card.upper_bonus:
        return [f"Upper bonus of {UPPER_BONUS} earned", "Upper bonus earned"]
    open_faces = [face for face, box in enumerate(UPPER, 1) if card.boxes[box] is None]
    if card.upper + 5 * sum(open_faces) < UPPER_GOAL:
        return ["Upper bonus out of reach", "Bonus out of reach"]
    to_go = f"{UPPER_GOAL - card.upper} to go"
    return [f"Upper bonus: {card.upper} of {UPPER_GOAL}, {to_go}", f"Bonus: {to_go}"]


def _whose_round(name: str, number: int) -> list[str]:
    """Describe whose turn and which round it is, in a long wording and then a short one.

    The short wording ends with the name, so that a narrow window cuts off only the name.
    """
    return [f"{name}, round {number} of {len(BOXES)}", f"Round {number}: {name}"]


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
    """Return the board's lines: the dice, the round and totals beside them, and the open boxes."""
    narrator = _narrator(state)
    game = narrator.game
    names = [shorten(name, 12) for name in narrator.names]
    totals = (f"{name} {total}" for name, total in zip(names, game.totals, strict=True))
    rolls = f"{pluralize(game.rolls.left, 'reroll')} left" if game.rolls.made else "not rolled yet"
    room = screen.width - DICE_WIDTH - 3
    first_totals, *other_totals = flow(totals, room)
    beside = [
        first_that_fits(_whose_round(names[game.seat], game.round), room),
        rolls.capitalize(),
        first_that_fits(_way_to_bonus(game.cards[game.seat]), room),
        first_totals,
        "  ".join(other_totals),
    ]
    dice = game.rolls.dice if game.rolls.made else ()
    return drawn_dice(dice, beside, screen) + _open_boxes(game, screen)
