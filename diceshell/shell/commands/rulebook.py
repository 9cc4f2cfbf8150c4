"""The games' names and rules, as the shell tells them."""

GAMES = {
    "gutsy": "a race to 101 with one die",
    "yahtzee": "one hand: five dice, three rolls",
    "scorecard": "the full Yahtzee game of 13 turns",
}
CLASSIC_GAMES = {game: GAMES[game] for game in ("gutsy", "yahtzee")}
"""The two that are set as exercises: they have a dialogue, and the checker reads them."""

RULES = {
    "gutsy": """
Gutsy is a race to 101 with one die. Players take turns in the order in which they were added.

In your turn you throw as often as you dare and add up the faces. Stop, and the sum is banked to
your total. Throw a 1, and the turn ends with nothing. The first to bank a total of 101 or more
wins at once.

An automatic player has a risk factor: it throws until the turn's sum reaches that number, even
when less would win.
""",
    "yahtzee": """
One-hand Yahtzee: five dice, lettered a to e, are rolled. Twice, you may roll any of them again.
The aim is the best hand after the third roll. There are no straights. From best to worst:

  Yahtzee           five alike
  Full house        three alike and a pair
  Four of a kind
  Three of a kind
  Two pair
  One pair
  Nothing
""",
    "scorecard": """
Scorecard Yahtzee has 13 turns. In each you roll five dice, may roll any of them again twice,
and then fill one open box, with 0 if the dice do not fit. The highest total wins.

  ones to sixes     the sum of that face; 63 in all six earns 35
  three-of-a-kind   all five dice, if at least three are alike
  four-of-a-kind    all five dice, if at least four are alike
  full-house        25 for three of one face and two of another
  small-straight    30 for four faces in a row
  large-straight    40 for five faces in a row
  yahtzee           50 for five alike
  chance            all five dice

Once the yahtzee box is filled, five alike is a joker, and earns 100 more if that box holds 50.

Under the forced rule, a joker must go in its own upper box if that is open. Otherwise it goes
in any open lower box, where full house and the straights score in full, and failing that in an
upper box for 0. Under the free rule it may go anywhere, but scores in full only if its own upper
box is filled.
""",
}
