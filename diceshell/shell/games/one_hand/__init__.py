"""One-hand Yahtzee in the shell. It needs no table, so it can be played beside another game."""

from diceshell.shell.core.catalog import Game
from diceshell.shell.games.one_hand import board, commands, saving
from diceshell.shell.games.one_hand.hand import NAME, SUMMARY

GUIDE = {
    "yahtzee": "deal a hand",
    "ace, or keep 66": "roll dice a, c and e again; or all but two sixes",
    "yahtzee full [NAME...]": "play the scorecard game instead; help scorecard lists its opponents",
}
RULES = """
One-hand Yahtzee: five dice, lettered a to e, are rolled. Twice, you may roll any of them again.
The aim is the best hand after the third roll. There are no straights. From best to worst:

  Yahtzee           five alike
  Full house        three alike and a pair
  Four of a kind
  Three of a kind
  Two pair
  One pair
  Nothing
"""


GAME = Game(
    name=NAME,
    summary=SUMMARY,
    rules=RULES,
    guide=GUIDE,
    new=commands.new,
    commands=[
        *("yahtzee", "new", "reroll", "roll", "keep", "fix", "undo"),
        *("play", "stats", "odds", "hint"),
    ],
    status=board.status,
    board=board.board,
    moves=commands.moves,
    roll=commands.roll,
    shortcut=commands.shortcut,
    encode=saving.encode,
    decode=saving.decode,
)
