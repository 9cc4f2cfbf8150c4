"""The commands that give exact answers about scorecard Yahtzee: `hint`, `review` and `odds`."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from diceshell import yahtzee
from diceshell.common.errors import DiceError
from diceshell.common.limits import MAX_TARGET
from diceshell.common.numbers import parse_count
from diceshell.dice import parse_faces
from diceshell.render.advice import likeliest_endings
from diceshell.shell.core.answers import Answer, Sheet, options_document, prints_answer, sheet_of
from diceshell.shell.core.arguments import Arguments, CommandOption, one_of
from diceshell.shell.core.command import form
from diceshell.shell.core.context import Context
from diceshell.shell.games.five_dice import REROLLS
from diceshell.shell.games.scorecard import advice_text as text
from diceshell.shell.games.scorecard.commands import JOKER, joker_rule
from diceshell.shell.games.scorecard.session import NAME, current_session
from diceshell.shell.tables.coaching import mark_hint_used, short_review
from diceshell.yahtzee.boxes import BOXES, UPPER, parse_box
from diceshell.yahtzee.card import HIGHEST_UPPER, Position, checked_position
from diceshell.yahtzee.exact.chances import standings_of
from diceshell.yahtzee.game import GameInProgress
from diceshell.yahtzee.hands import Dice, check_dice

_SOLVING = "Solving Yahtzee, just this once"
_ONLY_THE_BOX = "With real dice, rerolls are judged only in the turns where one was typed."
_WINNING_DIFFERS = "The best move for winning now differs from the best for points"
_PLAYING_ALONE = "You play alone; odds score gives your chances of each score."
_HALVES = {box: "upper box" if box in UPPER else "lower box" for box in BOXES}


class _Turn(NamedTuple):
    """The situation that a hint is about.

    Attributes:
        position: The parts of the player's card that affect later play, such as the open boxes.
        dice: The current dice.
        rerolls: How many rerolls are left.
        joker: The joker rule: "forced" or "free".
    """

    position: Position
    dice: Dice
    rerolls: int
    joker: str


def _why(best: yahtzee.Option, turn: _Turn) -> str:
    """Return the hint's closing sentence, which says what the best move leads to."""
    from diceshell.yahtzee.exact.final_scores import box_chances  # NumPy would slow the start.

    if best.action.startswith("reroll"):
        endings = {
            box if scores else f"a 0 in {box}": chance
            for (box, scores), chance in box_chances(*turn).items()
        }
        return f"Ends most often in {likeliest_endings(endings)}."
    gain = turn.position.score(best.action.removeprefix("score "), turn.dice).gain
    if len(turn.position.open) == 1:
        return f"It brings {gain}, and ends the card."
    return f"It brings {gain} now, and leaves boxes worth {best.value - gain:.1f} on average."


def _solve_first(context: Context, joker: str) -> None:
    """Solve the game now, with a progress bar, unless it is cached."""
    with context.progress(_SOLVING) as progress:
        yahtzee.optimal_mean(joker=joker, progress=progress)


def _mean_answer(
    context: Context,
    arguments: Arguments,
    options: Sequence[yahtzee.Option],
    turn: _Turn,
    banked: int | None,
) -> Answer:
    """Build the answer to `hint` from moves that are ranked by their mean points.

    Args:
        context: The running shell.
        arguments: The command's arguments. `--all` gives a table instead of the short hint.
        options: The moves with their mean points to come, best first.
        turn: The situation that the hint is about.
        banked: The player's total so far, or None if it is unknown.
    """
    if arguments.has("--all"):
        ranking = text.hint_table(options, turn.dice, banked, context.out.screen)
    else:
        ranking = text.hint_text(options, turn.dice, banked, _why(options[0], turn))
    return Answer(ranking, options_document(options))


def _goal_answer(
    context: Context,
    arguments: Arguments,
    goal: str,
    options: Sequence[yahtzee.Option],
    for_mean: Sequence[yahtzee.Option],
    dice: Dice,
) -> Answer:
    """Build the answer to `hint` from moves that are ranked by their chance of reaching a goal.

    Args:
        context: The running shell.
        arguments: The command's arguments. `--all` gives a table instead of the short hint.
        goal: The words that follow "chance" in the text, such as "to win" or "of 250".
        options: The moves with their chances of the goal, best first.
        for_mean: The same moves with their mean points to come, best first, for comparison.
        dice: The current dice.
    """
    if arguments.has("--all"):
        ranking = text.goal_table(goal, options, for_mean, dice, context.out.screen)
    else:
        ranking = text.goal_text(goal, options, for_mean, dice)
    return Answer(ranking, options_document(options))


def _moves_to_win(context: Context, game: GameInProgress) -> Sequence[yahtzee.Option]:
    """Rank the moves by the chance to finish first."""
    rivals = standings_of(game)
    mover = rivals.pop(game.seat)
    if not rivals:
        raise DiceError("you have no rival to beat; hint --target N plays for a score")
    with context.progress() as progress:
        return yahtzee.win_hint([mover, *rivals], joker=game.table.joker, progress=progress)


def _moves_for_target(
    context: Context, game: GameInProgress, target: int
) -> Sequence[yahtzee.Option]:
    """Rank the moves by the chance to finish with at least `target`."""
    mover = standings_of(game)[game.seat]
    with context.progress() as progress:
        return yahtzee.scorecard_hint(
            mover.dice,
            rerolls=mover.rerolls,
            open_boxes=mover.open_boxes,
            upper=mover.upper,
            bonus=mover.bonus,
            joker=game.table.joker,
            need=max(0, target - mover.total),
            progress=progress,
        )


@form(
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
    from diceshell.yahtzee.exact.reasons import moves_to_win  # NumPy would slow the start.

    session = current_session(context, "hint")
    session.check_awaits_human()
    mark_hint_used(context, NAME)
    game = session.latest_game
    dice = game.rolls.dice
    _solve_first(context, game.table.joker)
    for_mean = [yahtzee.Option(str(move), value) for move, value in game.ranked_moves()]
    if arguments.has("--win"):
        arguments.allow_only(["--win", "--json", "--all"], "--win")
        options = _moves_to_win(context, game)
        return _goal_answer(context, arguments, "to win", options, for_mean, dice)
    if arguments.has("--target"):
        target = arguments.number("--target", 0, MAX_TARGET, 0)
        options = _moves_for_target(context, game, target)
        return _goal_answer(context, arguments, f"of {target}", options, for_mean, dice)
    turn = _Turn(game.cards[game.seat].position, dice, game.rolls.left, game.table.joker)
    answer = _mean_answer(context, arguments, for_mean, turn, game.totals[game.seat])
    to_win = moves_to_win(game)
    if not to_win:
        return answer
    if arguments.has("--all"):
        return answer._replace(tip=f"{_WINNING_DIFFERS}; hint --win ranks the moves by that.")
    advice = text.goal_text("to win", to_win, for_mean, dice)
    return answer._replace(text=f"{_WINNING_DIFFERS}.\n{advice}")


@form(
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
    """Give a hint for dice and a card that the user describes, as in `hint scorecard 66612`."""
    mark_hint_used(context, NAME)
    dice = check_dice(parse_faces(" ".join(arguments.words)))
    named = arguments.value("--open", ",".join(BOXES)).split(",")
    boxes = {parse_box(box) for box in named if box.strip()}
    rerolls = arguments.number("--rerolls", 0, 2, 2)
    upper = arguments.number("--upper", 0, HIGHEST_UPPER, 0)
    bonus = arguments.has("--bonus")
    joker = joker_rule(arguments)
    rank = partial(
        yahtzee.scorecard_hint,
        dice,
        rerolls=rerolls,
        open_boxes=boxes,
        upper=upper,
        bonus=bonus,
        joker=joker,
    )
    with context.progress(_SOLVING) as progress:
        options = rank(progress=progress)
    if arguments.has("--need"):
        need = arguments.number("--need", 0, MAX_TARGET, 0)
        with context.progress() as progress:
            for_need = rank(need=need, progress=progress)
        return _goal_answer(context, arguments, f"of {need} more", for_need, options, dice)
    # What the filled boxes scored is not known, so neither is the final score.
    banked = 0 if boxes == set(BOXES) else None
    turn = _Turn(checked_position(boxes, upper, bonus), dice, rerolls, joker)
    return _mean_answer(context, arguments, options, turn, banked)


@form(when=lambda state: state.table_plays(NAME))
@prints_answer
def review(context: Context, arguments: Arguments) -> Answer:
    """Report each human's mistakes in the current game, or else in the last one."""
    from diceshell.shell.games.scorecard.lessons import lesson_from  # NumPy would slow the start.
    from diceshell.yahtzee.exact.review import review_game

    session = current_session(context, "review")
    session.check_reviewable("yahtzee full")
    game = session.latest_game
    settings = context.state.settings
    _solve_first(context, session.table.joker)
    reviews = review_game(game, session.real_dice)
    # Explaining mistakes is slow, so build only the form of the answer that was asked for.
    if arguments.has("--json"):
        return Answer("", {"players": list(map(text.review_json, reviews))})
    if arguments.has("--all"):
        screen = context.out.screen
        tables = (text.review_table(each, game.over, settings.style, screen) for each in reviews)
        report = "\n".join(tables)
    else:
        headings = {
            each.name: text.review_heading(each, game.over, settings.style) for each in reviews
        }
        lessons = {each.name: list(map(lesson_from, each.mistakes)) for each in reviews}
        report = short_review(session, headings, lessons, context.out.screen)
    return Answer(report, None, tip=_ONLY_THE_BOX if session.real_dice else "")


def _current_or_next_game(context: Context, command: str) -> GameInProgress:
    session = current_session(context, command)
    session.check_seated()
    return session.game or session.new_game()


@form(
    word=NAME,
    when=lambda state: state.table_plays(NAME),
    summary="each player's chance to win from here",
)
@prints_answer
def win_odds(context: Context, arguments: Arguments) -> Answer:
    """Compute each player's chance to win."""
    arguments.require_words(0, "odds scorecard takes nothing more")
    game = _current_or_next_game(context, "odds scorecard")
    names = context.player_names()
    with context.progress() as progress:
        odds = yahtzee.win_odds(standings_of(game), joker=game.table.joker, progress=progress)
    players = [
        {"name": name, "win": win} for name, win in zip(game.table.names, odds.wins, strict=True)
    ]
    return Answer(
        text.win_text(names, odds, game.totals, context.out.screen),
        {"exact": odds.exact, "margin": odds.margin, "players": players},
        text.win_plot(names, odds),
        sheet=sheet_of(players),
        tip=_PLAYING_ALONE if len(names) == 1 else "",
    )


@form(word="score", summary="scorecard: the spread of the final score")
@prints_answer
def score_odds(context: Context, arguments: Arguments) -> Answer:
    """Compute the distribution of the final score for the player to move."""
    game = _current_or_next_game(context, "odds score")
    target = None
    if arguments.words:
        target = parse_count(arguments.words[0], "the score", 0, MAX_TARGET)
    with context.progress() as progress:
        odds = yahtzee.score_odds(
            standings_of(game)[game.seat], joker=game.table.joker, progress=progress
        )
    name = context.player_names()[game.seat]
    at_least = None if target is None else odds.at_least(target)
    return Answer(
        text.score_text(name, odds, target, context.out.screen),
        {"name": game.table.names[game.seat], **odds._asdict(), "at_least": at_least},
        text.score_plot(name, odds),
        sheet=Sheet(["score", "chance"], list(odds.scores.items())),
    )
