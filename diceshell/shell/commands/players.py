"""Commands that set up a table: new, addplayer, removeplayer and players."""

import re
from collections.abc import Sequence

from diceshell.common.errors import DiceError, choose, nearest, quoted, unknown
from diceshell.common.limits import MAX_GOAL
from diceshell.common.names import check_room, check_seating, clean_name, name_key
from diceshell.gutsy.table import GOAL
from diceshell.render.layout import columns, shown_names
from diceshell.shell.command import Call, Choices, Command, first_word
from diceshell.shell.commands import one_hand
from diceshell.shell.commands.options import GOAL_OPTION, JOKER_OPTION, joker_rule
from diceshell.shell.commands.rulebook import GAMES
from diceshell.shell.context import Context
from diceshell.shell.tables.gutsy import GutsySitting
from diceshell.shell.tables.scorecard import ScorecardSitting
from diceshell.shell.tables.sitting import AnySitting

RISK_QUESTION = "Minimum number to stop in a turn: "
TWO_PLAYER_NOTE = "Optimal play is exact only for two players; here the leader counts as the rival."
_STRATEGY_WORDS = ("hold", "pace", "optimal", "human", "greedy")


def _sit_down(context: Context, sitting: AnySitting, news: str) -> None:
    """Make `sitting` the current table, and say what that costs."""
    context.confirm_discard()
    old = context.state.sitting
    lost = old is not None and (old.statistics.games > 0 or old.game is not None)
    context.state = context.state._replace(sitting=sitting)
    context.out.note(news + " The statistics start again." * lost)


def _new(context: Context, call: Call) -> None:
    """Open an empty table, or deal a hand."""
    call.needs(1, "type new gutsy, new scorecard or new yahtzee")
    game = choose("game", call.words[0], GAMES)
    sitting: AnySitting
    if game == "yahtzee":
        call.only("new yahtzee")
        one_hand.deal(context)
        one_hand.invite(context)
        return
    if game == "gutsy":
        call.only("new gutsy", "--goal")
        sitting = GutsySitting.opened(call.number("--goal", 1, MAX_GOAL, GOAL))
    else:
        call.only("new scorecard", "--joker")
        sitting = ScorecardSitting.opened(joker_rule(call))
    _sit_down(context, sitting, f"New table: {sitting.title}. Seat players with addplayer.")


def _name_and_strategy(words: list[str]) -> tuple[str, str]:
    """Split off the last word if it is meant as a strategy, refusing a near miss."""
    if len(words) < 2:
        return " ".join(words), ""
    *name, last = words
    if re.fullmatch(r"(hold)?[-+.]?\d.*|pace|optimal|human|greedy", last.lower()):
        if len(name) > 1 and name[-1].lower() == "hold":
            return " ".join(name[:-1]), f"hold{last}"
        return " ".join(name), last
    if guess := nearest(re.sub(r"\d+$", "", last), _STRATEGY_WORDS, cutoff=0.75):
        raise DiceError(
            f"{quoted(last)} is not a strategy; did you mean {guess.replace('hold', 'hold20')}? "
            "If it is part of the name, put the whole name in quotes"
        )
    return " ".join(words), ""


def ask_name(context: Context, taken: Sequence[str]) -> str:
    """Ask for a name that is not at the table yet."""
    return context.ask("Name: ", lambda answer: _free_name(answer, taken))


def _free_name(text: str, taken: Sequence[str]) -> str:
    """Return `text` as a name that may join these."""
    name = clean_name(text)
    check_seating([*taken, name])
    return name


def _addplayer(context: Context, call: Call) -> None:
    """Seat a player, asking for what is missing."""
    sitting = context.state.sitting or GutsySitting.opened()
    taken = [name for name, _ in sitting.players]
    check_room(len(taken) + 1)
    name, strategy = _name_and_strategy(call.words)
    name = _free_name(name, taken) if call.words else ask_name(context, taken)

    def seated(word: str) -> AnySitting:
        """Return the table with the new player on it."""
        return sitting.seated([*sitting.players, (name, word)])

    if strategy or not isinstance(sitting, GutsySitting):
        joined = seated(strategy or "human")
    else:
        joined = context.ask(RISK_QUESTION, seated)
    words = [word for _, word in joined.players]
    _sit_down(context, joined, f"Added {name} ({words[-1]}) in seat {len(words)}.")
    first_doubt = len(words) == 3 or (len(words) > 3 and words[-1] == "optimal")
    if isinstance(joined, GutsySitting) and "optimal" in words and first_doubt:
        context.out.note(TWO_PLAYER_NOTE)


def find_seat(sitting: AnySitting, words: Sequence[str]) -> int:
    """Return the seat of the player whom `words` name."""
    sitting.check_seated()
    names = [name for name, _ in sitting.players]
    if not words:
        raise DiceError(f"name a player, such as {names[0]}")
    keys, wanted = [name_key(name) for name in names], " ".join(words)
    if name_key(wanted) not in keys:
        raise unknown("player", wanted, names, "type players to list them")
    return keys.index(name_key(wanted))


def _removeplayer(context: Context, call: Call) -> None:
    """Take a player off the table."""
    sitting = context.state.table
    players = sitting.players
    name, _ = players.pop(find_seat(sitting, call.words))
    _sit_down(context, sitting.seated(players), f"Removed {name}.")


def _players(context: Context, call: Call) -> None:
    """List the seats."""
    sitting = context.state.table
    if not sitting.players:
        context.out.write("No players yet.\n")
        return
    names, strategies = zip(*sitting.players, strict=True)
    shown = shown_names(names, context.state.settings.style)
    rows = zip(range(1, len(names) + 1), shown, strategies, strict=True)
    context.out.write(columns([("Seat", "Player", sitting.strategy_heading), *rows], left=2))


def player_names(context: Context, words: Sequence[str]) -> Choices:
    """Offer the players at the table."""
    return dict(context.state.sitting.players) if context.state.sitting and not words else {}


def _strategies(context: Context, words: Sequence[str]) -> Choices:
    """Offer the table's strategies once there is a name."""
    strategies = (context.state.sitting or GutsySitting).strategies
    return strategies if words and words[-1].lower() not in strategies else {}


COMMANDS = (
    Command(
        "new",
        "GAME",
        "open an empty gutsy or scorecard table",
        "new gutsy",
        _new,
        most=1,
        options=(GOAL_OPTION, JOKER_OPTION),
        offer=first_word(GAMES),
        details="It replaces the current table. new yahtzee is the same as yahtzee.",
    ),
    Command(
        "addplayer",
        "[NAME] [STRATEGY]",
        "seat a player",
        "addplayer Mary Ann 20",
        _addplayer,
        most=None,
        offer=_strategies,
        details="With no table, it opens a Gutsy one. What is missing is asked for; at a scorecard "
        "table the default is human.\n\n"
        + "\n\n".join(
            f"  {game.name.capitalize()}\n"
            + "\n".join(f"    {word:9}{meaning}" for word, meaning in game.strategies.items())
            for game in (GutsySitting, ScorecardSitting)
        ),
    ),
    Command(
        "removeplayer",
        "NAME",
        "take a player off the table",
        "removeplayer Amy",
        _removeplayer,
        most=None,
        offer=player_names,
        details="Changing the players restarts the statistics.",
    ),
    Command("players", "", "list the players in seat order", "players", _players),
)
