"""The commands that give exact answers about scorecard Yahtzee."""

from diceshell import yahtzee
from diceshell.common.errors import DiceError
from diceshell.dice import parse_faces
from diceshell.shell.core.answers import Answer, options_document, prints_answer
from diceshell.shell.core.arguments import Arguments, Option, one_of
from diceshell.shell.core.command import form
from diceshell.shell.core.context import Context
from diceshell.shell.games.five_dice import REROLLS
from diceshell.shell.games.scorecard import advice_text as text
from diceshell.shell.games.scorecard.commands import JOKER, joker_rule
from diceshell.shell.games.scorecard.session import NAME, current_session
from diceshell.yahtzee.boxes import BOXES, UPPER, parse_box
from diceshell.yahtzee.card import HIGHEST_UPPER
from diceshell.yahtzee.hands import check_dice

_HALVES = {box: "upper box" if box in UPPER else "lower box" for box in BOXES}


def solve_first(context: Context, joker: str) -> None:
    """Solve the game now, with a progress bar, unless it is cached."""
    with context.progress("Solving Yahtzee, just this once") as progress:
        yahtzee.optimal_mean(joker=joker, progress=progress)


@form(of="hint", when=lambda state: state.is_playing(NAME), title="the scorecard game in play")
@prints_answer
def hint_in_play(context: Context, arguments: Arguments) -> Answer:
    """Advise the human who is to move."""
    game = current_session(context, "hint").awaited_game()
    solve_first(context, game.table.joker)
    options = [yahtzee.Option(str(move), value) for move, value in game.ranked_moves()]
    ranking = text.hint_text(
        options, game.rolls.dice, game.totals[game.seat], context.screen(arguments)
    )
    return Answer(ranking, options_document(options))


@form(
    of="hint",
    word=NAME,
    summary="any dice and any card",
    options=[
        REROLLS,
        Option(
            "--open",
            "scorecard: the open boxes (default all)",
            "BOX,BOX",
            one_of(_HALVES),
            names=BOXES,
        ),
        Option("--upper", "scorecard: the upper points so far (default 0)", "N"),
        Option("--bonus", "scorecard: the yahtzee box holds 50"),
        JOKER,
    ],
)
@prints_answer
def hint_anywhere(context: Context, arguments: Arguments) -> Answer:
    """Advise on any position."""
    dice = check_dice(parse_faces(" ".join(arguments.words)))
    named = arguments.value("--open", ",".join(BOXES)).split(",")
    boxes = {parse_box(box) for box in named if box.strip()}
    with context.progress("Solving Yahtzee, just this once") as progress:
        options = yahtzee.scorecard_hint(
            dice,
            rerolls=arguments.number("--rerolls", 0, 2, 2),
            open_boxes=boxes,
            upper=arguments.number("--upper", 0, HIGHEST_UPPER, 0),
            bonus=arguments.has("--bonus"),
            joker=joker_rule(arguments),
            progress=progress,
        )
    # What the filled boxes hold is not known, so neither is the final score.
    banked = 0 if boxes == set(BOXES) else None
    return Answer(
        text.hint_text(options, dice, banked, context.screen(arguments)), options_document(options)
    )


@form(of="review", when=lambda state: state.table_plays(NAME))
@prints_answer
def review(context: Context, arguments: Arguments) -> Answer:
    """Look back over the current game, or the last."""
    from diceshell.yahtzee.review import review_game  # NumPy would slow the start.

    session, style = current_session(context, "review"), context.state.settings.style
    game = session.game or session.finished
    if game is None or not session.has_human:
        raise DiceError("no human has played at this table; yahtzee full starts a game")
    solve_first(context, session.table.joker)
    reviews = review_game(game)
    report = "\n".join(
        text.review_text(each, game.over, style, context.screen(arguments)) for each in reviews
    )
    return Answer(report, {"players": list(map(text.review_json, reviews))})
