"""One-hand Yahtzee in the shell. It is a side game, with its own dice beside the table.

From the top: playing, the board, statistics, exact answers and saving. `GAME` gathers them.
"""

from collections.abc import Sequence
from functools import partial, reduce
from typing import NamedTuple

from diceshell import yahtzee
from diceshell.common.errors import DiceError, join_words
from diceshell.common.numbers import pluralize
from diceshell.dice import parse_faces, seeded_hand
from diceshell.render.advice import (
    coach_line,
    in_ranks,
    likeliest_endings,
    percent,
    short_hint,
    typed_move,
)
from diceshell.render.games import (
    GAME_OVER,
    REROLL_QUESTION,
    WELCOME,
    dice_text,
    drawn_dice,
    hand_line,
    hand_name,
    kept_faces,
)
from diceshell.render.layout import Screen, chart, columns, decimals, digits
from diceshell.render.plots import Plot, shares_plot
from diceshell.shell.core.answers import (
    JSON_AND_PLOT,
    Answer,
    options_document,
    prints_answer,
    sheet_of,
)
from diceshell.shell.core.arguments import (
    Arguments,
    Choices,
    CommandOption,
    one_of,
)
from diceshell.shell.core.catalog import Game, Status
from diceshell.shell.core.command import form
from diceshell.shell.core.context import Context
from diceshell.shell.core.json_fields import Field
from diceshell.shell.core.questions import ask
from diceshell.shell.core.session import Move, Throw
from diceshell.shell.core.state import State
from diceshell.shell.games.five_dice import (
    REROLLS,
    example_rerolls,
    is_letters,
    letters_to_roll,
    named_letters,
    only_new_faces,
)
from diceshell.shell.tables.throwing import read_faces, throw_dice
from diceshell.yahtzee.exact.answers import HandHint, HandOdds
from diceshell.yahtzee.hands import (
    HANDS,
    LETTERS,
    Dice,
    Hand,
    best_hand,
    check_dice,
    parse_hand,
)
from diceshell.yahtzee.rolls import Choice, Rolls

NAME = "yahtzee"
SUMMARY = "one hand: five dice, three rolls"
GUIDE = {
    "yahtzee": "deal a hand",
    "ace, or keep 66": "roll dice a, c and e again; or all but two sixes",
    "yahtzee full [NAME...]": "play the scorecard game instead; help scorecard lists its opponents",
}
RULES = """
One-hand Yahtzee: five dice, lettered a to e, are rolled. Twice, you may roll any of them again.
The aim is the best hand after the third roll. There are no straights. From best to worst:

  Yahtzee           five alike
  Full house        three alike and a pair
  Four of a kind
  Three of a kind
  Two pair
  One pair
  Nothing
"""


class OneHand(NamedTuple):
    """A game's rolls, and the rigged faces that each reroll used, which `undo` puts back."""

    rolls: Rolls = Rolls()
    rigged: tuple[bytes, ...] = ()

    @property
    def name(self) -> str:
        """The game's name."""
        return NAME

    @property
    def over(self) -> bool:
        """Whether all three rolls are made."""
        return not self.rolls.left


def _was_dealt(state: State) -> bool:
    """Whether there is a hand, open or finished."""
    return isinstance(state.side_game, OneHand)


def latest_hand(state: State) -> OneHand:
    """Return the open hand, or the last. One must have been dealt."""
    assert isinstance(state.side_game, OneHand)
    return state.side_game


def is_open(state: State) -> bool:
    """Whether a hand still has a roll to make."""
    return state.is_playing(NAME)


def _final_hands(state: State) -> tuple[int, ...]:
    """Return how many games have ended with each hand, by rank."""
    return state.side_results or (0,) * len(Hand)


def _recounted(state: State, hand: OneHand, change: int) -> tuple[int, ...]:
    """Return the counts of final hands, with a finished game added (+1) or taken out (-1)."""
    counts = list(_final_hands(state))
    if hand.over:
        counts[best_hand(hand.rolls.dice)] += change
    return tuple(counts) if any(counts) else ()


# Playing


def _move(letters: str) -> Move:
    return Move(letters, dice=len(letters), question=f"Faces of {' '.join(letters)}: ")


def _read_throw(rolls: Rolls, move: Move, rigged: bytes, line: str) -> Throw:
    """Read the real dice of a roll that follows `rolls`."""
    if rolls.made and not rigged:
        line = only_new_faces(rolls.dice, move.text, line)
    return read_faces(line, move, rigged)


def _show_roll(context: Context, hand: OneHand) -> None:
    """Make `hand` the current one, count it if it is finished, and print its dice."""
    results = _recounted(context.state, hand, +1)
    context.state = context.state._replace(side_game=hand, side_results=results)
    context.keep_moves()
    dice = hand.rolls.dice
    ending = f"{GAME_OVER}\n" if hand.over else ""
    context.out.write(f"{dice_text(dice)}{hand_line(best_hand(dice))}\n{ending}")


def _roll(context: Context, hand: OneHand, number: int, letters: str) -> None:
    """Roll these dice of hand `number`, and print the result."""
    seeded = seeded_hand(context.state.dice.seed, number)
    is_reroll = bool(hand.rolls.made)
    read = partial(_read_throw, hand.rolls)
    throw = throw_dice(context, _move(letters), seeded, hand.rolls.thrown, is_reroll, read)
    dice = context.state.dice
    dice = dice._replace(side_games=number, rigged=dice.rigged[len(throw.rigged) :])
    context.state = context.state._replace(dice=dice)
    rigged = (*hand.rigged, throw.rigged) if is_reroll else ()
    _show_roll(context, OneHand(hand.rolls.roll(letters, iter(throw.faces)), rigged))


def _first_roll(context: Context) -> None:
    context.out.write(f"{WELCOME}\n")
    _roll(context, OneHand(), context.state.dice.side_games + 1, LETTERS)


def _coach(context: Context, rolls: Rolls, letters: str) -> None:
    """Comment on rolling these letters again, unless that is best."""
    from diceshell.yahtzee.solver.keeps import usual_letters  # NumPy would slow the start.

    options = yahtzee.hand_hint(rolls.dice, rerolls=rolls.left).options
    best = options[0]
    played = Choice(letters=usual_letters(rolls.dice, letters))
    cost = best.value - dict(options)[str(played)]
    if cost:
        context.out.remark(coach_line(in_ranks(cost), typed_move(best.action, rolls.dice)))


def _next_roll(context: Context, letters: str) -> None:
    hand = latest_hand(context.state)
    if context.coaching:
        _coach(context, hand.rolls, letters)
    _roll(context, hand, context.state.dice.side_games, letters)


def _invite_reroll(context: Context) -> None:
    """Print the question that the next command answers, unless the game is over."""
    if is_open(context.state):
        context.out.write(f"{REROLL_QUESTION}\n")


def deal(context: Context) -> None:
    """Start a game."""
    _first_roll(context)
    _invite_reroll(context)


def roll_again(context: Context, letters: str) -> None:
    """Roll some dice of the open hand again."""
    _next_roll(context, letters)
    _invite_reroll(context)


def _roll_named_or_all(context: Context, arguments: Arguments) -> None:
    """Roll the dice that are named again, or else all five."""
    dice = latest_hand(context.state).rolls.dice
    roll_again(context, named_letters(dice, arguments.words) or LETTERS)


def _moves(state: State) -> Choices:
    """Return the moves of an open hand."""
    return dict.fromkeys(("keep", "reroll", "roll", "hint", "undo"), "")


def _shortcut(context: Context, line: str) -> str:
    """Take bare letters for a reroll."""
    return "reroll" if is_letters(line) else ""


@form(word=NAME, summary=SUMMARY)
def new(context: Context, arguments: Arguments) -> None:
    """Deal a hand, as `yahtzee` does."""
    deal(context)


@form(word=NAME, summary=SUMMARY)
def play(context: Context, arguments: Arguments) -> None:
    """Deal a hand, and ask for its rerolls."""
    _first_roll(context)
    while is_open(context.state):
        dice = latest_hand(context.state).rolls.dice
        question = f"{REROLL_QUESTION} "
        expected = join_words([*example_rerolls(dice), "none"])
        letters = ask(context, question, partial(letters_to_roll, dice), expected)
        _next_roll(context, letters)


@form(when=lambda state: _was_dealt(state) and state.settings.dice == "manual")
def fix(context: Context, arguments: Arguments) -> None:
    """Give the dice of the latest roll other faces."""
    hand = latest_hand(context.state)
    before = Rolls(hand.rolls.made[:-1])
    latest = hand.rolls.made[-1]
    throw = _read_throw(before, _move(latest.letters), b"", " ".join(arguments.words))
    context.state = context.state._replace(side_results=_recounted(context.state, hand, -1))
    context.out.note("Corrected the faces.")
    rolls = before.roll(latest.letters, iter(throw.faces))
    _show_roll(context, hand._replace(rolls=rolls))
    _invite_reroll(context)


@form(when=_was_dealt)
def undo(context: Context, arguments: Arguments) -> None:
    """Take back the latest reroll, even of a finished hand."""
    state = context.state
    hand = latest_hand(state)
    if not hand.rigged:
        raise DiceError("there is no reroll to undo in this hand; yahtzee deals afresh")
    context.state = state._replace(
        dice=state.dice._replace(rigged=hand.rigged[-1] + state.dice.rigged),
        side_results=_recounted(state, hand, -1),
    )
    context.out.note("Took back the last move.")
    _show_roll(context, OneHand(Rolls(hand.rolls.made[:-1]), hand.rigged[:-1]))
    _invite_reroll(context)


# The board


def _status(state: State) -> Status:
    """Describe the dice and the rolls left."""
    rolls = latest_hand(state).rolls
    return Status(
        position=f"Yahtzee: {digits(rolls.dice)}, {pluralize(rolls.left, 'reroll')} left",
        moves="reroll, hint",
        announcement=f"A hand is open: {digits(rolls.dice)}.",
        legal_moves=[*example_rerolls(rolls.dice), "keep all"],
        other_tips=["hint"],
        reminder="Type reroll to keep all five dice, or letters such as ace.",
    )


def _board(state: State, screen: Screen) -> list[str]:
    """Draw the dice, with the hand and the rolls left beside them."""
    rolls = latest_hand(state).rolls
    hand = hand_name(best_hand(rolls.dice))
    if rolls.left:
        return drawn_dice(rolls.dice, ["", hand, f"{pluralize(rolls.left, 'reroll')} left"], screen)
    return drawn_dice(rolls.dice, ["", f"Final hand: {hand}", "yahtzee deals again"], screen)


# Statistics


def _statistics_text(counts: Sequence[int], screen: Screen) -> str:
    """Write how often each final hand came."""
    games = sum(counts)
    rows: list[Sequence[object]] = [("Hand", "Times", "Share")]
    rows += [
        (hand_name(hand), counts[hand], decimals(counts[hand] / games)) for hand in HANDS.values()
    ]
    table = chart(rows, [counts[hand] for hand in HANDS.values()], screen)
    return f"Final hands of {pluralize(games, 'game')}\n{table}"


@form(
    word=NAME,
    when=lambda state: state.session is None and state.dice.side_games > 0,
    summary="the final hands of the one-hand game",
    options=JSON_AND_PLOT,
)
@prints_answer
def stats(context: Context, arguments: Arguments) -> Answer:
    """Count the final hands."""
    counts = _final_hands(context.state)
    hands = {word: counts[hand] for word, hand in HANDS.items()}
    document = {"game": NAME, "games": sum(counts), "hands": hands}
    if not any(counts):
        return Answer("No hands finished yet; yahtzee deals one.\n", document)
    plot = shares_plot("Final hands", "Hand", hands, sum(counts))
    return Answer(_statistics_text(counts, context.out.screen), document, plot)


# Exact answers

_RANKS = {word: f"rank {hand.value}" for word, hand in HANDS.items()}
_AIM = CommandOption(
    "--for", "one hand: aim for this hand or better", "HAND", one_of(_RANKS), names=HANDS
)


@form(word=NAME, summary="each hand's chance in the one-hand game")
@prints_answer
def odds(context: Context, arguments: Arguments) -> Answer:
    """Compute each hand's chances."""
    arguments.require_words(0, "odds yahtzee takes nothing more")
    hands = yahtzee.hand_odds()
    chart = _odds_text(hands, context.out.screen)
    rows = _odds_rows(hands)
    document = {"hands": rows, "mean_rank": hands.mean_rank}
    return Answer(chart, document, _odds_plot(hands), sheet=sheet_of(rows))


def _hint(context: Context, arguments: Arguments, dice: Dice, rerolls: int) -> Answer:
    """Rank the rerolls of these dice."""
    aim = parse_hand(arguments.value("--for")) if arguments.has("--for") else None
    hint = yahtzee.hand_hint(dice, rerolls=rerolls, aim=aim)
    if arguments.has("--all"):
        text = _hint_table(hint, dice, aim, context.out.screen)
    else:
        text = _hint_text(hint, dice, aim)
    return Answer(text, options_document(hint.options))


@form(when=is_open, title="the hand in play", options=[_AIM])
@prints_answer
def hint_in_play(context: Context, arguments: Arguments) -> Answer:
    """Advise on the open hand."""
    rolls = latest_hand(context.state).rolls
    return _hint(context, arguments, rolls.dice, rolls.left)


@form(word=NAME, summary="any dice in the one-hand game", options=[_AIM, REROLLS])
@prints_answer
def hint_anywhere(context: Context, arguments: Arguments) -> Answer:
    """Advise on any dice."""
    dice = check_dice(parse_faces(" ".join(arguments.words)))
    return _hint(context, arguments, dice, arguments.number("--rerolls", 1, 2, 2))


def _hint_text(hint: HandHint, dice: Dice, aim: Hand | None) -> str:
    """Write the best keep, what a few others cost, and the likeliest hands."""
    moves = [(typed_move(action, dice), value) for action, value in hint.options]
    value = hint.options[0].value
    hands = {hand_name(hand).lower(): chance for hand, chance in hint.chances.items()}
    why = f"Ends most often in {likeliest_endings(hands)}."
    if aim is None:
        return short_hint(
            moves, f"for a mean rank of {value:.1f} out of {max(Hand):d}", in_ranks, why
        )
    worth = f"with a chance of {percent(value)} for {hand_name(aim).lower()} or better"
    return short_hint(moves, worth, percent, why)


def _hint_table(hint: HandHint, dice: Dice, aim: Hand | None, screen: Screen) -> str:
    """Write all the ranked rerolls, and where the best one leads."""
    measure = "Mean rank" if aim is None else f"{hand_name(aim)} or better"
    moves = [(move, kept_faces(move, dice), decimals(value)) for move, value in hint.options]
    table = columns([("Move", "Keeps", measure), *moves], left=2)
    hands = [(hand_name(hand), decimals(hint.chances[hand])) for hand in HANDS.values()]
    chances = [hint.chances[hand] for hand in HANDS.values()]
    endings = chart([("Final hand", "Chance"), *hands], chances, screen)
    return f"{table}\n{endings}Best: {hint.options[0].action}\n"


def _odds_text(odds: HandOdds, screen: Screen) -> str:
    """Write each hand's chances."""
    rows = [("Hand", "First roll", "Or better, in three")]
    rows += [
        (hand_name(hand), decimals(odds.first_roll[hand]), decimals(odds.or_better[hand]))
        for hand in HANDS.values()
    ]
    table = chart(rows, [odds.or_better[hand] for hand in HANDS.values()], screen)
    return f"{table}Mean final rank under best play: {decimals(odds.mean_rank)}\n"


def _odds_rows(odds: HandOdds) -> list[dict[str, object]]:
    """Return each hand's chances, for JSON and CSV."""
    return [
        {"hand": hand.word, "first_roll": odds.first_roll[hand], "or_better": odds.or_better[hand]}
        for hand in HANDS.values()
    ]


def _odds_plot(odds: HandOdds) -> Plot:
    """Picture the chances of the one-hand game."""
    series = {
        "On the first roll": list(odds.first_roll.values()),
        "This or better in three rolls": list(odds.or_better.values()),
    }
    return Plot("One-hand Yahtzee", "Hand", "Chance", [hand_name(hand) for hand in Hand], series)


# Saving


def _encode(state: State) -> dict[str, object]:
    """Return the counts of final hands, and the latest game."""
    saved = None
    if _was_dealt(state):
        hand = latest_hand(state)
        saved = {"moves": " ".join(hand.rolls.moves()), "rigged": list(map(digits, hand.rigged))}
    return {"hands": _final_hands(state), "hand": saved}


def _decode(saved: Field, state: State) -> State:
    """Return `state` with what `_encode` wrote."""
    counts = saved.at("hands").numbers(len(Hand))
    dealt = state.dice.side_games
    saved.at("hands").require(sum(counts) <= dealt, "counts more hands than were dealt")
    state = state._replace(side_results=counts if any(counts) else ())
    hand = saved.at("hand")
    if hand.value is None:
        return state
    rolls = reduce(Rolls.after, hand.at("moves").text().split(), Rolls())
    hand.require(rolls.made and (sum(counts) < dealt or not rolls.left), "was never dealt")
    hand.require(rolls.left or counts[best_hand(rolls.dice)], "is finished but not counted")
    rigged = tuple(faces.faces() for faces in hand.at("rigged").items(len(rolls.made) - 1))
    return state._replace(side_game=OneHand(rolls, rigged))


GAME = Game(
    name=NAME,
    summary=SUMMARY,
    rules=RULES,
    guide=GUIDE,
    commands=[
        *("yahtzee", "new", "reroll", "roll", "keep", "fix", "undo"),
        *("play", "stats", "odds", "hint"),
    ],
    status=_status,
    board=_board,
    moves=_moves,
    roll=_roll_named_or_all,
    shortcut=_shortcut,
    encode=_encode,
    decode=_decode,
)
