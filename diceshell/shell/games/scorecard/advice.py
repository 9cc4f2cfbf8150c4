"""The commands that give exact answers about scorecard Yahtzee."""

from collections.abc import Sequence
from functools import partial

from diceshell import yahtzee
from diceshell.common.errors import DiceError
from diceshell.common.limits import MAX_TARGET
from diceshell.common.numbers import parse_count
from diceshell.dice import parse_faces
from diceshell.shell.core.answers import Answer, options_document, prints_answer
from diceshell.shell.core.arguments import Arguments, CommandOption, one_of
from diceshell.shell.core.command import form
from diceshell.shell.core.context import Context
from diceshell.shell.core.session import HUMAN
from diceshell.shell.games.five_dice import REROLLS
from diceshell.shell.games.scorecard import advice_text as text
from diceshell.shell.games.scorecard import chances_text
from diceshell.shell.games.scorecard.commands import JOKER, joker_rule
from diceshell.shell.games.scorecard.session import NAME, current_session
from diceshell.yahtzee.boxes import BOXES, UPPER, parse_box
from diceshell.yahtzee.card import HIGHEST_UPPER
from diceshell.yahtzee.exact.chances import standings_of
from diceshell.yahtzee.game import GameInProgress
from diceshell.yahtzee.hands import Dice, check_dice

_SOLVING = "Solving Yahtzee, just this once"
_ONLY_THE_BOX = "In a turn that was typed on one line, only the box is judged."
_ASSUMED_ONE_LINE = (
    "A save does not say how real dice were typed. This assumes that a turn with one roll "
    "was rerolled off screen, and judges only its box."
)
_HALVES = {box: "upper box" if box in UPPER else "lower box" for box in BOXES}


def solve_first(context: Context, joker: str) -> None:
    """Solve the game now, with a progress bar, unless it is cached."""
    with context.progress(_SOLVING) as progress:
        yahtzee.optimal_mean(joker=joker, progress=progress)


def _goal_answer(
    context: Context,
    arguments: Arguments,
    goal: str,
    options: Sequence[yahtzee.Option],
    for_mean: Sequence[yahtzee.Option],
    dice: Dice,
) -> Answer:
    """Give moves that are ranked by the chance of a goal."""
    ranking = chances_text.goal_text(goal, options, for_mean, dice, context.screen(arguments))
    return Answer(ranking, options_document(options))


@form(
    of="hint",
    when=lambda state: state.is_playing(NAME),
    title="the scorecard game in play",
    options=[
        CommandOption(
            "--target", "scorecard in play: the best chance to finish with at least N", "N"
        ),
        CommandOption("--win", "scorecard in play: the best chance to finish first"),
    ],
)
@prints_answer
def hint_in_play(context: Context, arguments: Arguments) -> Answer:
    """Advise the human who is to move."""
    game = current_session(context, "hint").awaited_game()
    joker, standings = game.table.joker, standings_of(game)
    mover = standings.pop(game.seat)
    solve_first(context, joker)
    for_mean = [yahtzee.Option(str(move), value) for move, value in game.ranked_moves()]
    if arguments.has("--win"):
        arguments.allow_only(["--win", "--json", "--all"], "--win")
        if not standings:
            raise DiceError("you have no rival to beat; hint --target N plays for a score")
        with context.progress() as progress:
            goal, options = (
                "to win",
                yahtzee.win_hint([mover, *standings], joker=joker, progress=progress),
            )
    elif arguments.has("--target"):
        target = arguments.number("--target", 0, MAX_TARGET, 0)
        with context.progress() as progress:
            goal, options = (
                f"of {target}",
                yahtzee.scorecard_hint(
                    mover.dice,
                    rerolls=mover.rerolls,
                    open_boxes=mover.open_boxes,
                    upper=mover.upper,
                    bonus=mover.bonus,
                    joker=joker,
                    need=max(0, target - mover.total),
                    progress=progress,
                ),
            )
    else:
        ranking = text.hint_text(for_mean, game.rolls.dice, mover.total, context.screen(arguments))
        return Answer(ranking, options_document(for_mean))
    return _goal_answer(context, arguments, goal, options, for_mean, game.rolls.dice)


@form(
    of="hint",
    word=NAME,
    summary="any dice and any card",
    options=[
        REROLLS,
        CommandOption(
            "--open",
            "scorecard: the open boxes (default all)",
            "BOX,BOX",
            one_of(_HALVES),
            names=BOXES,
        ),
        CommandOption("--upper", "scorecard: the upper points so far (default 0)", "N"),
        CommandOption("--bonus", "scorecard: the yahtzee box holds 50"),
        CommandOption("--need", "scorecard: the best chance of at least N more points", "N"),
        JOKER,
    ],
)
@prints_answer
def hint_anywhere(context: Context, arguments: Arguments) -> Answer:
    """Advise on any position."""
    dice = check_dice(parse_faces(" ".join(arguments.words)))
    named = arguments.value("--open", ",".join(BOXES)).split(",")
    boxes = {parse_box(box) for box in named if box.strip()}
    rank = partial(
        yahtzee.scorecard_hint,
        dice,
        rerolls=arguments.number("--rerolls", 0, 2, 2),
        open_boxes=boxes,
        upper=arguments.number("--upper", 0, HIGHEST_UPPER, 0),
        bonus=arguments.has("--bonus"),
        joker=joker_rule(arguments),
    )
    with context.progress(_SOLVING) as progress:
        options = rank(progress=progress)
    if arguments.has("--need"):
        need = arguments.number("--need", 0, MAX_TARGET, 0)
        with context.progress() as progress:
            for_need = rank(need=need, progress=progress)
        return _goal_answer(context, arguments, f"of {need} more", for_need, options, dice)
    # What the filled boxes hold is not known, so neither is the final score.
    banked = 0 if boxes == set(BOXES) else None
    return Answer(
        text.hint_text(options, dice, banked, context.screen(arguments)), options_document(options)
    )


@form(of="review", when=lambda state: state.table_plays(NAME))
@prints_answer
def review(context: Context, arguments: Arguments) -> Answer:
    """Look back over the current game, or the last."""
    from diceshell.yahtzee.exact.review import review_game  # NumPy would slow the start.

    session, style = current_session(context, "review"), context.state.settings.style
    game = session.game_to_review("yahtzee full")
    solve_first(context, session.table.joker)
    single_rolls = [
        number
        for number, turn in enumerate(game.turns)
        if len(turn.rolls.made) == 1 and session.table.strategies[turn.seat] == HUMAN
    ]
    known = [number for number in single_rolls if session.on_one_line.get(number)]
    loaded = [number for number in single_rolls if number not in session.on_one_line]
    assumed = loaded if context.state.settings.dice == "manual" else []
    reviews = review_game(game, rerolled_unseen=known + assumed)
    report = "\n".join(
        text.review_text(each, game.over, style, context.screen(arguments)) for each in reviews
    )
    return Answer(
        report,
        {"players": list(map(text.review_json, reviews))},
        note=_ASSUMED_ONE_LINE if assumed else "",
        tip=_ONLY_THE_BOX if known and not assumed else "",
    )


def _current_or_next_game(context: Context, command: str) -> GameInProgress:
    session = current_session(context, command)
    session.check_seated()
    return session.game or session.new_game()


@form(
    of="odds",
    word=NAME,
    when=lambda state: state.table_plays(NAME),
    summary="each player's chance to win from here",
)
@prints_answer
def win_odds(context: Context, arguments: Arguments) -> Answer:
    """Compute each player's chance to win."""
    arguments.require_words(0, "odds scorecard takes nothing more")
    game, names = _current_or_next_game(context, "odds scorecard"), context.player_names()
    with context.progress() as progress:
        odds = yahtzee.win_odds(standings_of(game), joker=game.table.joker, progress=progress)
    players = [
        {"name": name, "win": win} for name, win in zip(game.table.names, odds.wins, strict=True)
    ]
    return Answer(
        chances_text.win_text(names, odds, game.totals, context.out.screen),
        {"exact": odds.exact, "margin": odds.margin, "players": players},
        chances_text.win_plot(names, odds),
        tip="You play alone; odds score gives your chances of each score."
        if len(names) == 1
        else "",
    )


@form(of="odds", word="score", summary="scorecard: the spread of the final score")
@prints_answer
def score_odds(context: Context, arguments: Arguments) -> Answer:
    """Compute the spread of the final score for the player to move."""
    game = _current_or_next_game(context, "odds score")
    target = (
        parse_count(arguments.words[0], "the score", 0, MAX_TARGET) if arguments.words else None
    )
    with context.progress() as progress:
        odds = yahtzee.score_odds(
            standings_of(game)[game.seat], joker=game.table.joker, progress=progress
        )
    name, at_least = (
        context.player_names()[game.seat],
        None if target is None else odds.at_least(target),
    )
    return Answer(
        chances_text.score_text(name, odds, target, context.out.screen),
        {"name": game.table.names[game.seat], **odds._asdict(), "at_least": at_least},
        chances_text.score_plot(name, odds),
    )
