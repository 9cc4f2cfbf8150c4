"""Opens tables, and names and finds their players."""

from collections.abc import Mapping, Sequence
from itertools import chain, count

from diceshell.common.errors import (
    DiceError,
    choose,
    closest_match,
    join_words,
    quoted,
    unknown_word_error,
)
from diceshell.common.names import check_seating, clean_name, name_key
from diceshell.shell.core.arguments import Choices, CommandOption
from diceshell.shell.core.context import Context, Question
from diceshell.shell.core.engine import HUMAN
from diceshell.shell.core.questions import confirm_discard
from diceshell.shell.core.session import Session
from diceshell.shell.core.state import SomeSession
from diceshell.shell.core.words import as_typed

MEDIUM = "medium"
"""The word that many people expect between easy and hard. It stands for normal."""
NAME_QUESTION = Question("Name: ", "a name")


def replace_session(context: Context, session: Session, *confirmations: str) -> None:
    """Make `session` the current table, and print the `confirmations`, one to a line.

    The user is asked first if this would discard an unfinished game, and is told if the statistics
    are reset.
    """
    confirm_discard(context)
    *earlier, last = confirmations
    old = context.state.session
    if old is not None and (old.statistics.games or old.game is not None):
        last += " The statistics start again."
    context.state = context.state._replace(session=session)
    for confirmation in (*earlier, last):
        context.out.note(confirmation)


def open_table(context: Context, session: Session) -> None:
    """Make an empty table the current one."""
    replace_session(context, session, f"New table: {session.title}. Seat players with addplayer.")


def require_session(context: Context, kind: type[SomeSession], advice: str) -> SomeSession:
    """Return the current table if it is a `kind`. Otherwise raise DiceError with `advice`."""
    session = context.state.session_of(kind)
    if session is None:
        raise DiceError(advice)
    return session


def reported_session(context: Context, kind: type[SomeSession]) -> SomeSession:
    """Return the current table for `stats GAME`. Raise DiceError if it plays another game."""
    advice = f"the current table plays {context.session.name}; type stats alone"
    return require_session(context, kind, advice)


def unused_name(text: str, taken: Sequence[str]) -> str:
    """Return `text` tidied as a player's name. Raise DiceError if it is invalid or taken."""
    name = clean_name(text)
    check_seating([*taken, name])
    return name


def find_seat(session: Session, words: Sequence[str]) -> int:
    """Return the seat of the player named by `words`, such as `["mary", "ann"]`, ignoring case."""
    session.check_seated()
    names = session.table.names
    if not words:
        raise DiceError(f"name a player, such as {names[0]}")
    keys = [name_key(name) for name in names]
    wanted = " ".join(words)
    if name_key(wanted) not in keys:
        raise unknown_word_error("player", wanted, names, "type players to list them")
    return keys.index(name_key(wanted))


def complete_player_name(context: Context, words: Sequence[str]) -> Choices:
    """Return the Tab completions for a player's name, each with that player's strategy."""
    return dict(context.state.session.players) if context.state.session and not words else {}


def strategy_of_level(word: str, levels: Mapping[str, str]) -> str:
    """Return the strategy for a level such as `easy`. Return any other word unchanged."""
    if word.lower() == MEDIUM:
        return levels["normal"]
    if closest_match(word, levels, cutoff=0.75):
        # This refuses a near miss such as esay, and suggests the right word.
        return levels[choose("opponent", word, levels)]
    return word


def versus_option(table: Session) -> CommandOption:
    """Build the `--vs` option, with help and Tab completion for the opponents of `table`'s game."""

    def opponents(context: Context, words: Sequence[str]) -> Choices:
        choices = table.opponent_choices(context.state.strategies)
        return {word: meaning for word, meaning in choices.items() if word != HUMAN}

    summary = f"add a computer player: {join_words([*table.levels, *table.opponents])}"
    return CommandOption("--vs", summary, "STRATEGY", opponents, repeats=True)


def quick_table(
    context: Context, empty: Session, names: Sequence[str], opponents: Sequence[str]
) -> Session:
    """Return a table with the named people in the first seats, followed by the computers.

    Args:
        context: The running shell, which holds the user's own strategies.
        empty: A table with the right rules and no players.
        names: The people to seat. If there are none, one person called Player is seated.
        opponents: The strategy of each further player. They are named Computer, Computer 2 and so
            on, or Rival if the strategy is `human`.
    """
    players = [(name.strip(","), HUMAN) for name in names or ["Player"]]
    for strategy in opponents:
        stem = "Rival" if strategy.strip().lower() == HUMAN else "Computer"
        taken = {name_key(name) for name, _ in players}
        candidates = chain([stem], (f"{stem} {number}" for number in count(2)))
        players.append((next(name for name in candidates if name_key(name) not in taken), strategy))
    return empty.with_players(players, context.state.strategies)


def introduce_players(context: Context, table: Session) -> None:
    """Print who plays against whom, and how strong each computer is."""
    meanings = table.opponent_choices(context.state.strategies)
    seats = []
    for name, strategy in table.players:
        strength = f" ({meanings[strategy]})" if strategy in meanings else ""
        seats.append(name if strategy == HUMAN else f"{name}, who plays {strategy}{strength}")
    first, *others = seats
    if others:
        context.out.note(f"{first} against {join_words(others, 'and')}.")


def _is_computer_strategy(context: Context, table: Session, word: str) -> bool:
    """Whether `word` names a strategy that a computer player could use at this table."""
    try:
        return not table.with_players([("Computer", word)], context.state.strategies).has_human
    except DiceError:
        return False


def _is_joining_word(name: str) -> bool:
    """Whether a name is really the "and" or "vs" between two names, or a mistyped `--vs`."""
    return name.lower().strip("-–—.") in ("and", "&", "vs", "versus")


def refuse_mistaken_names(context: Context, table: Session, start: str) -> None:
    """Raise DiceError if a strategy or a word such as "and" would be seated as a human.

    For `gutsy Amy vs optimal`, the error suggests `gutsy Amy --vs optimal`. A word with a capital,
    such as `Pace`, is a name. `start` is the part of the command before the names.
    """
    if "players" in table.humans:
        raise DiceError(f"give the players' names, and not their number, as in {start} Amy Ben")
    people = [name for name in table.humans if not _is_joining_word(name)]
    strategies = [
        name
        for name in people
        if not name[0].isupper() and _is_computer_strategy(context, table, name)
    ]
    if mistaken := [name for name in table.humans if name in strategies or name not in people]:
        words = [as_typed(name) for name in people if name not in strategies]
        words += [f"--vs {name}" for name in strategies]
        raise DiceError(
            f"{quoted(mistaken[0])} would be a person's name; "
            f"did you mean {' '.join([start, *words])}?"
        )
