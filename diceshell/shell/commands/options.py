"""Options that several commands share."""

from diceshell.render.layout import SHOW_LEVELS
from diceshell.shell.command import Call, Option, first_word
from diceshell.yahtzee.card import JOKER_RULES

GOAL_OPTION = Option("--goal", "Gutsy: the total that wins (default 101)", "N")
JOKER_OPTION = Option(
    "--joker", "scorecard: forced (default) or free", "RULE", first_word(JOKER_RULES)
)
SHOW_OPTION = Option("--show", ", ".join(SHOW_LEVELS), "LEVEL", first_word(SHOW_LEVELS))


def joker_rule(call: Call) -> str:
    """Return the joker rule that a call asks for."""
    return call.choice("--joker", "joker rule", JOKER_RULES, "forced")


def show_level(call: Call, default: str) -> str:
    """Return the `--show` level that a call asks for."""
    return call.choice("--show", "level", SHOW_LEVELS, default)
