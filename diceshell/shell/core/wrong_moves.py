"""Suggests what to type when a line is no command, or no move in the current game."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from diceshell.common.errors import DiceError, closest_match, join_words, quoted
from diceshell.common.names import split_off_name
from diceshell.shell.core.context import Context
from diceshell.shell.core.words import as_typed

# Only annotations need these, and importing them would delay the first prompt.
if TYPE_CHECKING:
    from diceshell.shell.core.command import Command
    from diceshell.shell.core.session import Session

# Players often answer "Throw or hold?" with these. They are not typos, so suggest no correction.
_YES_AND_NO = ("y", "yes", "n", "no")
_LONGEST_SUGGESTION = 100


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
    guess = guess or closest_match(word, [*meanings, *context.catalog.commands])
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


def _only_completion(word: str, names: Collection[str]) -> list[str]:
    """Return the one name that starts with `word`, as a list, or [] if there is not just one."""
    found = [name for name in names if name.startswith(word.lower())]
    return found if len(found) == 1 and word.lower() not in _YES_AND_NO else []


def _meant_line(context: Context, words: Sequence[str]) -> str:
    """Return the line that is meant by a command with a wrong space or a missing end, or ""."""
    first, *rest = words
    names = {command.name for command in context.catalog.commands.values()}
    names.update(context.catalog.moves(context.state))
    meant = _respaced(context, words)
    if not meant and (completed := _only_completion(first, names)):
        meant = [*completed, *rest]
    return " ".join(word if word.startswith("--") else as_typed(word) for word in meant)


def _how_to_move(context: Context) -> str:
    return f"type {join_words(context.statuses[0].legal_moves)}"


def unknown_command_error(context: Context, words: Sequence[str]) -> DiceError:
    """Build the error for a line whose first word is no command, with the likeliest correction."""
    unknown = f"unknown command {quoted(words[0])}"
    if meant := _meant_line(context, words):
        return DiceError(f"{unknown}; did you mean {meant[:_LONGEST_SUGGESTION]}?")
    guess = _nearest_word(context, words[0])
    if not context.state.games_in_play:
        advice = f"did you mean {guess}?" if guess else "type help to list the commands"
    elif guess in context.catalog.moves(context.state):
        advice = f"did you mean {guess}?"
    elif guess:
        advice = f"did you mean {guess}? To move, {_how_to_move(context)}"
    else:
        advice = _how_to_move(context)
    return DiceError(f"{unknown}; {advice}")


def refuse_other_games_move(context: Context, command: Command, rest: Sequence[str]) -> None:
    """Raise DiceError, saying how to move, if a command is a move that no game in play has.

    A move that takes arguments, and has some in `rest`, is left for its own handler to refuse.
    """
    games = [context.catalog.games[name] for name in context.state.games_in_play]
    if not games or not command.is_move or any(command.name in game.commands for game in games):
        return
    if rest and command.max_words != 0:
        return
    # In Yahtzee, `r ace` means `reroll ace`, although r is Gutsy's throw.
    line = " ".join(rest)
    meant = games[0].shortcut(context, line) if rest else ""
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
