"""Suggests what to type when a player enters something that is not a move in the current game."""

from diceshell.common.errors import DiceError, closest_match, join_words, quoted
from diceshell.shell.core.context import Context

# Players often answer "Throw or hold?" with these. They are not typos, so suggest no correction.
_YES_AND_NO = ("y", "yes", "n", "no")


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


def refuse_wrong_move(context: Context, word: str, stands_alone: bool) -> None:
    """Raise DiceError, suggesting legal moves, for an unknown command or another game's move.

    Args:
        context: The shell, which must have a game in play.
        word: The command name that was typed.
        stands_alone: Whether it was typed without arguments. Another game's move that has arguments
            is left for its own handler to deal with.
    """
    catalog = context.catalog
    advice = f"type {join_words(context.statuses[0].legal_moves)}"
    command = catalog.commands.get(word.lower())
    if command is None:
        guess = _nearest_word(context, word)
        if guess in catalog.moves(context.state):
            advice = f"did you mean {guess}?"
        elif guess:
            advice = f"did you mean {guess}? To move, {advice}"
        raise DiceError(f"unknown command {quoted(word)}; {advice}")
    games = (catalog.games[name] for name in context.state.games_in_play)
    is_of_this_game = any(command.name in game.commands for game in games)
    if command.is_move and stands_alone and not is_of_this_game:
        raise DiceError(f"this game has no {command.name}; {advice}")


def remind_of_moves(context: Context) -> None:
    """Print a reminder of the legal moves, in response to an empty line during a game."""
    status = context.statuses[0]
    context.out.note(status.reminder or f"To move, type {join_words(status.legal_moves)}.")
