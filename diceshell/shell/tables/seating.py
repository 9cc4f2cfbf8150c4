"""Opens tables, and names and finds their players."""

from collections.abc import Mapping, Sequence
from itertools import chain, count

from diceshell.common.errors import DiceError, choose, closest_match, join_words, unknown_word_error
from diceshell.common.names import check_seating, clean_name, name_key
from diceshell.shell.core.arguments import Choices, CommandOption
from diceshell.shell.core.context import Context
from diceshell.shell.core.engine import HUMAN
from diceshell.shell.core.questions import ask, confirm_discard
from diceshell.shell.core.session import Session
from diceshell.shell.core.state import SomeSession
from diceshell.shell.core.words import as_typed


def replace_session(context: Context, session: Session, confirmation: str) -> None:
    """Make `session` the current table, and say so if that loses games."""
    confirm_discard(context)
    old = context.state.session
    if old is not None and (old.statistics.games or old.game is not None):
        confirmation += " The statistics start again."
    context.state = context.state._replace(session=session)
    context.out.note(confirmation)


def open_table(context: Context, session: Session) -> None:
    """Make an empty table the current one."""
    replace_session(context, session, f"New table: {session.title}. Seat players with addplayer.")


def require_session(context: Context, kind: type[SomeSession], advice: str) -> SomeSession:
    """Return the current table if it is of this kind. Otherwise refuse with `advice`."""
    session = context.state.session_of(kind)
    if session is None:
        raise DiceError(advice)
    return session


def reported_session(context: Context, kind: type[SomeSession]) -> SomeSession:
    """Return the table that `stats GAME` reports on."""
    advice = f"the current table plays {context.session.name}; type stats alone"
    return require_session(context, kind, advice)


def unused_name(text: str, taken: Sequence[str]) -> str:
    """Return `text` as a name, which must differ from those taken."""
    name = clean_name(text)
    check_seating([*taken, name])
    return name


def ask_name(context: Context, taken: Sequence[str]) -> str:
    """Ask for a name that is not at the table yet."""
    return ask(context, "Name: ", lambda answer: unused_name(answer, taken), "a name")


def find_seat(session: Session, words: Sequence[str]) -> int:
    """Return the seat of the player whom `words` name."""
    session.check_seated()
    names = session.table.names
    if not words:
        raise DiceError(f"name a player, such as {names[0]}")
    keys = [name_key(name) for name in names]
    wanted = " ".join(words)
    if name_key(wanted) not in keys:
        raise unknown_word_error("player", wanted, names, "type players to list them")
    return keys.index(name_key(wanted))


def player_names(context: Context, words: Sequence[str]) -> Choices:
    """Offer the players at the table."""
    return dict(context.state.session.players) if context.state.session and not words else {}


def strategy_of_level(word: str, levels: Mapping[str, str]) -> str:
    """Return the strategy that a word such as `easy` stands for, and any other word as it is."""
    if closest_match(word, levels, cutoff=0.75):
        # This refuses a near miss such as esay, and suggests the right word.
        return levels[choose("opponent", word, levels)]
    return word


def versus_option(table: Session) -> CommandOption:
    """Return the `--vs` option for games at such a table."""

    def opponents(context: Context, words: Sequence[str]) -> Choices:
        choices = table.opponent_choices(context.state.strategies)
        return {word: meaning for word, meaning in choices.items() if word != HUMAN}

    summary = f"add a computer player: {join_words([*table.levels, *table.opponents])}"
    return CommandOption("--vs", summary, "STRATEGY", opponents, repeats=True)


def quick_table(
    context: Context, empty: Session, names: Sequence[str], opponents: Sequence[str]
) -> Session:
    """Seat the people named, or one called Player, and then a computer for each opponent."""
    players = [(name.strip(","), HUMAN) for name in names or ["Player"]]
    for strategy in opponents:
        stem = "Rival" if strategy.strip().lower() == HUMAN else "Computer"
        taken = {name_key(name) for name, _ in players}
        candidates = chain([stem], (f"{stem} {number}" for number in count(2)))
        players.append((next(name for name in candidates if name_key(name) not in taken), strategy))
    return empty.with_players(players, context.state.strategies)


def introduce_players(context: Context, table: Session) -> None:
    """Say who plays against whom, and how strong each computer is."""
    meanings = table.opponent_choices(context.state.strategies)
    seats = []
    for name, strategy in table.players:
        strength = f" ({meanings[strategy]})" if strategy in meanings else ""
        seats.append(name if strategy == HUMAN else f"{name}, who plays {strategy}{strength}")
    first, *others = seats
    if others:
        context.out.note(f"{first} against {join_words(others, 'and')}.")


def _is_computer_strategy(context: Context, table: Session, word: str) -> bool:
    """Whether a computer player with this strategy could sit at the table."""
    try:
        return not table.with_players([("Computer", word)], context.state.strategies).has_human
    except DiceError:
        return False


def _is_joining_word(name: str) -> bool:
    """Whether a name is really the "and" or the "vs" between two, or a mistyped `--vs`."""
    return name.lower().strip("-–—.") in ("and", "&", "vs", "versus")


def warn_of_mistaken_names(context: Context, table: Session, start: str) -> None:
    """Tell someone who has seated a human called `optimal` or `and` what to type instead."""
    people = [name for name, strategy in table.players if strategy == HUMAN]
    strategies = [name for name in people if _is_computer_strategy(context, table, name)]
    mistaken = strategies + list(filter(_is_joining_word, people))
    if mistaken:
        words = [as_typed(name) for name in people if name not in mistaken]
        words += [f"--vs {name.lower()}" for name in strategies]
        context.out.note(
            f"{mistaken[0]} is seated as a human. You may have meant: {' '.join([start, *words])}"
        )
