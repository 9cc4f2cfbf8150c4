"""Play, simulate, solve and check the dice games Gutsy and Yahtzee.

The public API is `DiceError` and what `diceshell.dice`, `diceshell.gutsy` and
`diceshell.yahtzee` list in `__all__`.
"""

from diceshell.common.errors import DiceError

__all__ = ["DiceError", "__version__"]
__version__ = "3.0.0"
