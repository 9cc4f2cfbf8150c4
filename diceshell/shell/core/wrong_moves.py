"""Suggests what to type when a line is no command, or no move in the current game."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from diceshell.common.errors import DiceError, closest_match, join_words, quoted
from diceshell.common.names import split_off_name
from diceshell.shell.core.context import Context
from diceshell.shell.core.words import Word, as_typed

# Only annotations need these, and importing them would delay the first prompt.
if TYPE_CHECKING:
    from diceshell.shell.core.command import Command
    from diceshell.shell.core.session import Session

# Players often answer "Throw or hold?" with these. They are not typos, so suggest no correction.
_YES_AND_NO = ("y", "yes", "n", "no")
_LONGEST_SUGGESTION = 100
_MOST_WORDS_SEARCHED = 20


def _nearest_word(context: Context, word: str) -> str | None:
    """Return the move, or else the command, that an unknown word most likely stands for."""
    if word.lower() in _YES_AND_NO:
        return None
    # Match parts of moves too, so that `straight` suggests the likelier of the two straights.
    meanings: dict[str, str] = {}
    for move in context.catalog.moves(context.state):
        for part in (move, *move.split("-")):
            if len(part) > 2:
                meanings.setdefault(part, move)
    # Prefer a move to an equally close command: `hlod` means hold, and not load.
    guess = closest_match(word, meanings, cutoff=0.75)
    guess = guess or closest_match(word, [*meanings, *context.catalog.commands], cutoff=0.65)
    return meanings.get(guess, guess) if guess else None


def _respaced(context: Context, words: Sequence[str]) -> list[str]:
    """Return the command that these words would be with one space less or one more, or [].

    `add player Amy` gives `addplayer Amy`, `newgutsy` gives `new gutsy`, and `run10` `run 10`.
    """
    first, *rest = words
    commands = context.catalog.commands
    if rest and (first + rest[0]).lower() in commands:
        return [(first + rest[0]).lower(), *rest[1:]]
    for name, command in commands.items():
        ending = first.lower().removeprefix(name)
        if ending == first.lower() or command.max_words == 0:
            continue
        if ending.isdigit() or ending in command.completions(context, []):
            return [name, ending, *rest]
    return []


def _could_run(context: Context, words: Sequence[str]) -> bool:
    """Whether some words are a move, or a command with no more words than it takes."""
    first, *rest = words
    command = context.catalog.commands.get(first)
    if command is None:
        return not rest and first in context.catalog.moves(context.state)
    try:
        command.parse(map(Word, rest))
    except DiceError:
        return False
    return True


def _possible_meanings(context: Context, words: Sequence[str]) -> Iterator[list[str]]:
    """Yield the lines that may be meant by one that starts with no command, the likeliest first."""
    first, *rest = words
    if respaced := _respaced(context, words):
        yield respaced
    names = {command.name for command in context.catalog.commands.values()}
    # The start of just one name, as in `q` or `add Amy 20`.
    known = [*names, *context.catalog.moves(context.state)]
    longer = {name for name in known if name.startswith(first.lower())}
    if len(longer) == 1 and first.lower() not in _YES_AND_NO:
        yield [*longer, *rest]
    # A command after other words, as in `oops undo` or `i want to play yahtzee`.
    plain = [word.lower().rstrip("?!.,") for word in rest[:_MOST_WORDS_SEARCHED]]
    for at, word in enumerate(plain):
        if word in names:
            yield plain[at:]


def next_steps(context: Context) -> list[str]:
    """Return what is most likely to be typed next when no game is in progress."""
    session = context.state.session
    if session is None:
        return ["new gutsy", "yahtzee", "gutsy easy", "help"]
    if not session.players:
        return ["addplayer"]
    return ["run", "stats" if session.statistics.games else "addplayer"]


def _how_to_move(context: Context) -> str:
    return f"type {join_words(context.statuses[0].legal_moves)}"


def _advice_on_unknown(context: Context, words: Sequence[str]) -> str:
    """Say what to type in place of a line whose first word is no command."""
    for meant in _possible_meanings(context, words):
        if _could_run(context, meant):
            line = " ".join(word if word.startswith("--") else as_typed(word) for word in meant)
            return f"did you mean {line[:_LONGEST_SUGGESTION]}?"
    guess = _nearest_word(context, words[0])
    if guess in context.catalog.moves(context.state):
        return f"did you mean {guess}?"
    # In a sentence such as `how do i play`, the first word is no typo for `throw`.
    is_typo = guess is not None and _could_run(context, [guess, *words[1:]])
    if context.state.games_in_play:
        how = _how_to_move(context)
        return f"did you mean {guess}? To move, {how}" if is_typo else how
    if is_typo:
        return f"did you mean {guess}?"
    steps = [step for step in next_steps(context) if step != "help"]
    return f"try {join_words(steps)}; help lists the commands"


def unknown_command_error(context: Context, words: Sequence[str]) -> DiceError:
    """Build the error for a line whose first word is no command, with the likeliest correction."""
    return DiceError(f"unknown command {quoted(words[0])}; {_advice_on_unknown(context, words)}")


def refuse_other_games_move(context: Context, command: Command, rest: Sequence[str]) -> None:
    """Raise DiceError, saying how to move, if a command is a move that no game in play has.

    `rest` has the words after the command. If they are faces, as in `hold 666`, the command's own
    handler has a better message.
    """
    games = [context.catalog.games[name] for name in context.state.games_in_play]
    if not games or not command.is_move or any(command.name in game.commands for game in games):
        return
    if "".join(rest).isdigit() and command.max_words != 0:
        return
    # In Yahtzee, `r ace` means `reroll ace`, although r is Gutsy's throw.
    line = " ".join(rest)
    meant = games[0].shortcut(context, line) if rest and command.max_words == 0 else ""
    advice = f"did you mean {meant} {line}?" if meant else _how_to_move(context)
    raise DiceError(f"this game has no {command.name}; {advice}")


def without_movers_name(session: Session, words: Sequence[str]) -> list[str]:
    """Return a move without any player's name before it: `Cy 55512 fives` gives `55512 fives`.

    Raises DiceError if it is not that player's turn.
    """
    names = session.table.names
    seat, rest = split_off_name(names, words)
    if seat is None or not rest:
        return list(words)
    mover = session.latest_game.seat
    if seat != mover:
        raise DiceError(f"it is {names[mover]}'s turn, and not {names[seat]}'s")
    return rest


def remind_of_moves(context: Context) -> None:
    """Print a reminder of the legal moves, in response to an empty line during a game."""
    status = context.statuses[0]
    context.out.note(status.reminder or f"To move, type {join_words(status.legal_moves)}.")
