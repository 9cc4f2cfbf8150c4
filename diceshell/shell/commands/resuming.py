"""The command `resume`, which continues an unfinished game from its automatic save."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from diceshell.common.errors import DiceError, join_words, quoted
from diceshell.common.limits import MAX_COMPARED
from diceshell.common.names import name_key
from diceshell.common.numbers import pluralize
from diceshell.shell.commands.files import read_save
from diceshell.shell.core.arguments import Arguments
from diceshell.shell.core.autosave import UnfinishedGame
from diceshell.shell.core.command import command
from diceshell.shell.core.context import Context
from diceshell.shell.core.questions import confirm
from diceshell.shell.tables import stepwise

_MOST_GAMES_NAMED = 5


def _merged_rules(
    saved: Mapping[str, str], own: Mapping[str, str]
) -> tuple[dict[str, str], dict[str, str]]:
    """Merge the strategies of a saved game with the ones defined in this shell (`own`).

    If both use one name for different rules, the saved game keeps the name and this shell's rule is
    renamed, as from `mine` to `mine-2`.

    Returns:
        All the rules by name, and a mapping from each old name to its new one.
    """
    rules = {**own, **saved}
    renamed = {}
    for name, rule in own.items():
        if rules[name] != rule:
            # A name has at most 20 characters.
            spare_names = (f"{name[:16]}-{number}" for number in count(2))
            renamed[name] = next(spare for spare in spare_names if spare not in rules)
            rules[renamed[name]] = rule
    if len(rules) > MAX_COMPARED:
        raise DiceError(
            f"that game's rules and yours are over {MAX_COMPARED} together; resume in a new shell"
        )
    return rules, renamed


def _confirm_losing_games(context: Context) -> None:
    """Ask before discarding any games played in this shell. Raise Declined on a no."""
    state = context.state
    losses = []
    if state.games_in_play:
        losses.append("the game in progress")
    if state.session and state.session.statistics.games:
        losses.append(f"this table's {pluralize(state.session.statistics.games, 'game')}")
    if finished := sum(map(sum, state.side_results.values())):
        losses.append(pluralize(finished, "finished hand"))
    if losses:
        confirm(context, f"Discard {join_words(losses, 'and')}? (y/n) ", "save FILE keeps them")


def _latest_with(context: Context, name: str, games: Sequence[UnfinishedGame]) -> Path:
    """Return the save file of the first game in `games` that has a player with this name."""
    for game in games:
        with suppress(DiceError):  # A damaged save is dealt with when it is resumed.
            session = read_save(context, game.save).session
            if session and name_key(name) in map(name_key, session.table.names):
                return game.save
    raise DiceError(f"no waiting game has a player {quoted(name)}; resume alone takes the latest")


def _name_other_games(context: Context, games: Sequence[UnfinishedGame]) -> None:
    """List the other games that could be resumed, apart from those that were never played."""
    played = [game for game in games if not game.is_untouched]
    if played:
        context.out.note(f"{pluralize(len(played), 'more game')} waiting, for resume NAME:")
    for game in played[:_MOST_GAMES_NAMED]:
        context.out.note(f"  {game.description}")


@command(
    name="resume",
    group="Files",
    syntax="[NAME]",
    summary="go on with the game that you left unfinished",
    details="At the prompt, an unfinished table game is saved after every move. This takes up the "
    "latest that no other shell is playing, and names the others. With a name, it takes the latest "
    "that has that player.",
    example="resume Amy",
    max_words=None,
)
def resume(context: Context, arguments: Arguments) -> None:
    """Continue the latest unfinished game, or the latest that has the named player."""
    if context.recorder:
        context.recorder.cannot_replay("it reads a game from outside the recording")
    if context.autosave is None:
        raise DiceError("no game is waiting; only the prompt keeps unfinished games")
    games = context.autosave.games_to_resume()
    name = " ".join(arguments.words)
    path = _latest_with(context, name, games) if name else games[0].save
    try:
        state = read_save(context, path)
    except DiceError as error:
        raise DiceError(f"{error}; it is kept as {context.autosave.set_aside(path).name}") from None
    rules, renamed = _merged_rules(state.strategies, context.state.strategies)
    _confirm_losing_games(context)
    context.autosave.adopt(path)
    context.state = state._replace(strategies=rules)
    context.checkpoint()
    context.coaching = context.autosave.had_coach() or context.coaching
    context.last_save = None
    for old_name, new_name in renamed.items():
        context.out.note(f"That game has another rule called {old_name}; yours is now {new_name}.")
    context.out.note(f"Resumed {context.session.title}.")
    _name_other_games(context, [game for game in games if game.save != path])
    if context.coaching:
        context.out.note("The coach is on.")
    if len(state.games_in_play) == 1:
        stepwise.carry_on(context)
