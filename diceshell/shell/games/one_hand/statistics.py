"""The command `stats` for one-hand Yahtzee, which shows how often each final hand came up."""

from collections.abc import Sequence

from diceshell.common.numbers import pluralize
from diceshell.render.games import hand_name
from diceshell.render.layout import Screen, chart, decimals
from diceshell.render.plots import shares_plot
from diceshell.shell.core.answers import JSON_AND_PLOT, Answer, prints_answer
from diceshell.shell.core.arguments import Arguments
from diceshell.shell.core.command import form
from diceshell.shell.core.context import Context
from diceshell.shell.games.one_hand.hand import NAME, final_hands
from diceshell.yahtzee.hands import HANDS


def _statistics_text(counts: Sequence[int], screen: Screen) -> str:
    """Return a chart of how often each final hand came up. `counts` is indexed by rank."""
    games = sum(counts)
    rows: list[Sequence[object]] = [("Hand", "Times", "Share")]
    rows += [
        (hand_name(hand), counts[hand], decimals(counts[hand] / games)) for hand in HANDS.values()
    ]
    table = chart(rows, [counts[hand] for hand in HANDS.values()], screen)
    return f"Final hands of {pluralize(games, 'game')}\n{table}"


@form(
    word=NAME,
    when=lambda state: state.session is None and state.dice.side_games > 0,
    summary="the final hands of the one-hand game",
    options=JSON_AND_PLOT,
)
@prints_answer
def stats(context: Context, arguments: Arguments) -> Answer:
    """Count the final hands."""
    counts = final_hands(context.state)
    hands = {word: counts[hand] for word, hand in HANDS.items()}
    document = {"game": NAME, "games": sum(counts), "hands": hands}
    if not any(counts):
        return Answer("No hands finished yet; yahtzee deals one.\n", document)
    plot = shares_plot("Final hands", "Hand", hands, sum(counts))
    return Answer(_statistics_text(counts, context.out.screen), document, plot)
