"""The play command: the two classic games as questions and answers."""

from diceshell.common.errors import choose
from diceshell.common.limits import MAX_PLAYERS
from diceshell.common.numbers import parse_count
from diceshell.gutsy.strategies import parse_risk
from diceshell.render.layout import prose
from diceshell.render.one_hand import QUESTION
from diceshell.shell.command import Call, Command, first_word
from diceshell.shell.commands import one_hand
from diceshell.shell.commands.options import SHOW_OPTION, show_level
from diceshell.shell.commands.players import RISK_QUESTION, ask_name
from diceshell.shell.commands.rulebook import CLASSIC_GAMES, RULES
from diceshell.shell.commands.runs import parse_games, run_games
from diceshell.shell.context import Context
from diceshell.shell.tables.gutsy import GutsySitting
from diceshell.yahtzee.hands import parse_letters


def _play_gutsy(context: Context, show: str) -> None:
    """Ask for a table, and play it."""
    context.confirm_discard()
    context.out.write(prose(RULES["gutsy"], context.out.screen) + "\n")
    seats = context.ask(
        "Please type in the number of players: ",
        lambda answer: parse_count(answer, "the number of players", 1, MAX_PLAYERS),
    )
    games = context.ask("Please type in the number of games: ", parse_games)
    players: dict[str, str] = {}
    for seat in range(1, seats + 1):
        context.out.write(f"Player {seat}:\n")
        name = ask_name(context, list(players))
        players[name] = str(context.ask(RISK_QUESTION, parse_risk))
    context.state = context.state._replace(sitting=GutsySitting.opened(players=players.items()))
    run_games(context, games, show)


def _play_yahtzee(context: Context) -> None:
    """Deal a hand, and ask for its rerolls."""
    one_hand.deal(context)
    while hand := context.state.open_hand:
        one_hand.reroll(context, hand, context.ask(f"{QUESTION} ", parse_letters))


def _play(context: Context, call: Call) -> None:
    """Hold a game's dialogue."""
    call.needs(1, "type play gutsy or play yahtzee")
    if choose("dialogue", call.words[0], CLASSIC_GAMES) == "gutsy":
        _play_gutsy(context, show_level(call, "turns"))
    else:
        call.only("play yahtzee")
        _play_yahtzee(context)


COMMANDS = (
    Command(
        "play",
        "GAME",
        "play gutsy or yahtzee as questions and answers",
        "play gutsy",
        _play,
        most=1,
        options=(SHOW_OPTION,),
        offer=first_word(CLASSIC_GAMES),
        details="Ctrl-C leaves the dialogue. The table of play gutsy becomes the current one.",
    ),
)
