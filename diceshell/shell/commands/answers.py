"""Commands that compute chances and never simulate: odds and best."""

from collections.abc import Callable
from typing import NamedTuple

from diceshell import gutsy, yahtzee
from diceshell.common.errors import DiceError, choose
from diceshell.common.writing import write_file
from diceshell.gutsy.strategies import parse_risk
from diceshell.render import gutsy_answers, one_hand, plots
from diceshell.render.layout import shown_names
from diceshell.shell.command import FORCE, JSON, Call, Command, Option, first_word, paths
from diceshell.shell.commands.moves import gutsy_table
from diceshell.shell.commands.players import find_seat, player_names
from diceshell.shell.context import Context

_PLOT = Option("--plot", "also draw it, as a .png or .svg", "FILE", paths)
_SUBJECTS = {
    "gutsy": "each seat's chance to win (the default)",
    "turn": "what one Gutsy turn scores",
    "yahtzee": "each hand's chance in the one-hand game",
}


class _Answer(NamedTuple):
    """One result in the three forms that can be asked for."""

    text: str
    document: object
    plot: plots.Plot


def _delivering(compute: Callable[[Context, Call], _Answer]) -> Callable[[Context, Call], None]:
    """Make a handler that checks `--plot` first, and gives the answer as it was asked for."""

    def handler(context: Context, call: Call) -> None:
        """Compute, draw and print."""
        path, file_format = None, ""
        if call.has("--plot"):
            path = context.files.to_write(call.value("--plot"), call.has("--force"))
            file_format = plots.picture_format(path)
        answer = compute(context, call)
        if path:
            picture, lacking = plots.draw(answer.plot, file_format)
            write_file(path, picture)
            if lacking:
                context.out.warn("the font lacks some letters of a name; an .svg keeps them")
        if call.has("--json"):
            context.out.write_json(answer.document)
        else:
            context.out.write(answer.text)
        if path:
            context.out.note(f"Drew {path}.")

    return handler


def _odds(context: Context, call: Call) -> _Answer:
    """Compute the odds of a table, of a turn or of the one-hand game."""
    screen, style = context.out.screen, context.state.settings.style
    subject = choose("subject", call.words[0], _SUBJECTS) if call.words else "gutsy"
    if subject == "turn":
        call.needs(2, "give a risk factor, as in odds turn 20")
        risk = parse_risk(call.words[1])
        turn = gutsy.turn_odds(risk)
        text = gutsy_answers.turn_text(turn, screen)
        return _Answer(text, turn._asdict(), plots.turn_plot(risk, turn))
    call.needs(min(1, len(call.words)), f"odds {subject} takes nothing more")
    if subject == "yahtzee":
        hands = yahtzee.hand_odds()
        text = one_hand.odds_text(hands, screen)
        return _Answer(text, one_hand.odds_json(hands), plots.hands_plot(hands))
    if context.state.sitting and context.state.sitting.name != "gutsy":
        raise DiceError("a scorecard table has no exact odds; run 10000 gives an estimate")
    table = gutsy_table(context, "odds").table
    with context.progress("Solving") as progress:
        odds = gutsy.odds(table, progress=progress)
    text = gutsy_answers.odds_text(table, odds, style, screen)
    return _Answer(text, gutsy_answers.odds_json(odds), plots.odds_plot(table, odds, style))


def _best(context: Context, call: Call) -> _Answer:
    """Compute the best risk factor for a seat."""
    sitting = gutsy_table(context, "best")
    seat = find_seat(sitting, call.words)
    with context.progress("Solving") as progress:
        best = gutsy.best_risk(sitting.table, seat, progress=progress)
    name = shown_names(sitting.table.names, context.state.settings.style)[seat]
    risks = [{"risk": risk, "win": win} for risk, win in best.risks.items()]
    text = gutsy_answers.best_text(name, best, context.out.screen)
    return _Answer(text, {"best": best.best, "risks": risks}, plots.best_plot(name, best))


COMMANDS = (
    Command(
        "odds",
        "[turn RISK | yahtzee]",
        "compute the chances of a Gutsy table, a turn or a hand",
        "odds turn 20",
        _delivering(_odds),
        most=2,
        options=(JSON, _PLOT, FORCE),
        offer=first_word(_SUBJECTS),
        details="Alone, it gives each seat's chance to win and the long-run A figures. That works "
        "for any table of risk factors and holdN, and for any two automatic players.",
    ),
    Command(
        "best",
        "NAME",
        "Gutsy: find the best risk factor for a seat",
        "best Amy",
        _delivering(_best),
        most=None,
        options=(JSON, _PLOT, FORCE),
        offer=player_names,
        details="It tries every risk factor up to the goal, with the other players unchanged.",
    ),
)
