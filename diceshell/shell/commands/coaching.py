"""Commands that advise a player: hint and review."""

from collections.abc import Sequence

from diceshell import gutsy, yahtzee
from diceshell.common.errors import DiceError, choose
from diceshell.common.limits import MAX_GOAL, MAX_RISK
from diceshell.common.numbers import parse_count
from diceshell.dice import parse_faces
from diceshell.gutsy.table import GOAL
from diceshell.render import gutsy_answers, one_hand, scorecard
from diceshell.shell.command import JSON, Call, Choices, Command, Option, first_word
from diceshell.shell.commands.moves import scorecard_table
from diceshell.shell.commands.options import GOAL_OPTION, JOKER_OPTION, joker_rule
from diceshell.shell.commands.players import TWO_PLAYER_NOTE
from diceshell.shell.context import Context
from diceshell.shell.tables.gutsy import GutsySitting
from diceshell.shell.tables.scorecard import ScorecardSitting
from diceshell.shell.tables.stepwise import awaited_game
from diceshell.yahtzee.boxes import UPPER, parse_box
from diceshell.yahtzee.card import HIGHEST_UPPER
from diceshell.yahtzee.hands import HANDS, Dice, check_dice, parse_hand

_POSITIONS = {
    "gutsy": "any position: OWN RIVAL TURN",
    "yahtzee": "any dice in the one-hand game",
    "scorecard": "any dice and any card",
}
_SOLVING_YAHTZEE = "Solving Yahtzee, just this once"


def _give(context: Context, call: Call, options: Sequence[tuple[str, float]], text: str) -> None:
    """Print a hint as text or as JSON."""
    if call.has("--json"):
        ranked = [{"action": action, "value": value} for action, value in options]
        context.out.write_json({"options": ranked})
    else:
        context.out.write(text)


def _gutsy_hint(context: Context, call: Call, own: int, rival: int, turn: int, goal: int) -> None:
    """Advise on throwing or holding."""
    with context.progress("Solving") as progress:
        options = gutsy.hint(own, rival, turn, goal=goal, progress=progress)
    _give(context, call, options, gutsy_answers.hint_text(options))


def _hand_hint(context: Context, call: Call, dice: Dice, rerolls: int) -> None:
    """Advise on a reroll in the one-hand game."""
    aim = parse_hand(call.value("--for")) if call.has("--for") else None
    hint = yahtzee.hand_hint(dice, rerolls=rerolls, aim=aim)
    _give(context, call, hint.options, one_hand.hint_text(hint, dice, aim, context.out.screen))


def _solve_scorecard(context: Context, joker: str) -> None:
    """Have the coach's table ready."""
    with context.progress(_SOLVING_YAHTZEE) as progress:
        yahtzee.optimal_mean(joker=joker, progress=progress)


def _hint_in_play(context: Context, call: Call) -> None:
    """Advise the human who is to move."""
    sitting = context.state.sitting
    if hand := context.state.open_hand:
        call.only("the hand in play", "--json", "--for")
        _hand_hint(context, call, hand.rolls.dice, hand.rolls.left)
    elif isinstance(sitting, GutsySitting) and sitting.game:
        call.only("the Gutsy game in play", "--json")
        race = awaited_game(sitting)
        _gutsy_hint(context, call, *race.standing, sum(race.faces), sitting.table.goal)
        if len(sitting.players) != 2:
            context.out.note(TWO_PLAYER_NOTE)
    elif isinstance(sitting, ScorecardSitting) and sitting.game:
        call.only("the scorecard game in play", "--json")
        game = awaited_game(sitting)
        _solve_scorecard(context, sitting.table.joker)
        options = [yahtzee.Option(str(move), value) for move, value in game.ranked_moves()]
        banked = game.cards[game.seat].total
        _give(context, call, options, scorecard.hint_text(options, game.rolls.dice, banked))
    else:
        raise DiceError(
            "nobody is to move; ask about any position, as in hint gutsy 0 0 20, "
            "hint yahtzee 11623 or hint scorecard 11666"
        )


def _any_gutsy_position(context: Context, call: Call) -> None:
    """Answer `hint gutsy OWN RIVAL TURN`."""
    call.only("hint gutsy", "--json", "--goal")
    call.needs(4, "give your total, the rival's and the turn so far: hint gutsy 0 0 20")
    sitting = context.state.sitting
    usual = sitting.table.goal if isinstance(sitting, GutsySitting) else GOAL
    goal = call.number("--goal", 1, MAX_GOAL, usual)
    own = parse_count(call.words[1], "your total", 0, goal - 1)
    rival = parse_count(call.words[2], "the rival's total", 0, goal - 1)
    turn = parse_count(call.words[3], "the turn's sum", 0, MAX_RISK)
    _gutsy_hint(context, call, own, rival, turn, goal)


def _any_scorecard_position(context: Context, call: Call, dice: Dice) -> None:
    """Answer `hint scorecard DICE`."""
    call.only("hint scorecard", "--json", "--rerolls", "--open", "--upper", "--bonus", "--joker")
    named = call.value("--open", ",".join(yahtzee.BOXES)).split(",")
    boxes = [box for box in named if box.strip()]
    with context.progress(_SOLVING_YAHTZEE) as progress:
        options = yahtzee.scorecard_hint(
            dice,
            rerolls=call.number("--rerolls", 0, 2, 2),
            open_boxes=boxes,
            upper=call.number("--upper", 0, HIGHEST_UPPER, 0),
            bonus=call.has("--bonus"),
            joker=joker_rule(call),
            progress=progress,
        )
    # What the filled boxes hold is not known, so neither is the final score.
    banked = 0 if set(map(parse_box, boxes)) == set(yahtzee.BOXES) else None
    _give(context, call, options, scorecard.hint_text(options, dice, banked))


def _refuse_split_names(call: Call) -> None:
    """Explain `--for full house`, where the option has taken only the first word of a name."""
    strays = {word.lower().split(",")[0] for word in call.words}
    for option, names in (("--for", HANDS), ("--open", yahtzee.BOXES)):
        taken = call.value(option).lower().split(",")[-1]
        for name in names:
            first, *others = name.split("-")
            if first == taken and others and others[0] in strays:
                raise DiceError(f"a space ends the value of {option}; write {name}")


def _hint(context: Context, call: Call) -> None:
    """Advise on the game in play, or on any position."""
    _refuse_split_names(call)
    if not call.words:
        _hint_in_play(context, call)
        return
    game = choose("game", call.words[0], _POSITIONS)
    if game == "gutsy":
        _any_gutsy_position(context, call)
        return
    dice = check_dice(parse_faces(" ".join(call.words[1:])))
    if game == "scorecard":
        _any_scorecard_position(context, call, dice)
    else:
        call.only("hint yahtzee", "--json", "--for", "--rerolls")
        _hand_hint(context, call, dice, call.number("--rerolls", 1, 2, 2))


def _review(context: Context, call: Call) -> None:
    """Look back over the current scorecard game, or the last."""
    from diceshell.yahtzee.review import review

    sitting = scorecard_table(context, "review")
    game = sitting.game or sitting.finished
    if game is None or not sitting.has_human:
        raise DiceError("no human has played at this table; yahtzee full starts a game")
    _solve_scorecard(context, sitting.table.joker)
    reviews, style = review(game), context.state.settings.style
    if call.has("--json"):
        context.out.write_json({"players": list(map(scorecard.review_json, reviews))})
    else:
        context.out.write("\n".join(scorecard.review_text(r, game.over, style) for r in reviews))


_BOXES: Choices = {box: "upper box" if box in UPPER else "lower box" for box in yahtzee.BOXES}

COMMANDS = (
    Command(
        "hint",
        "[gutsy OWN RIVAL TURN | yahtzee DICE | scorecard DICE]",
        "rank the moves, in play or in any position",
        "hint scorecard 11666 --rerolls 1",
        _hint,
        most=None,
        offer=first_word(_POSITIONS),
        options=(
            Option(
                "--for",
                "one hand: aim for this hand or better",
                "HAND",
                first_word({word: f"rank {hand.value}" for word, hand in HANDS.items()}),
            ),
            Option("--rerolls", "how many are left (default 2)", "N"),
            Option(
                "--open", "scorecard: the open boxes (default all)", "BOX,BOX", first_word(_BOXES)
            ),
            Option("--upper", "scorecard: the upper points so far (default 0)", "N"),
            Option("--bonus", "scorecard: the yahtzee box holds 50"),
            JOKER_OPTION,
            GOAL_OPTION,
            JSON,
        ),
        details="Gutsy moves are ranked by the chance to win, one-hand rerolls by the mean rank of "
        "the final hand, and scorecard moves by the mean points still to come.",
    ),
    Command(
        "review",
        "",
        "scorecard: see what your choices cost, and what was luck",
        "review",
        _review,
        options=(JSON,),
        details="It covers the current game, or else the last.",
    ),
)
