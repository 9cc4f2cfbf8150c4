"""Every limit on input. docs/commands.md lists them for users."""

MEBIBYTE = 2**20

# Tables and strategies.
MAX_PLAYERS = 100
MAX_NAME = 32  # characters
MAX_RISK = 1_000
MAX_GOAL = 1_000
MAX_RULE = 500  # characters

# Exact answers.
MAX_SOLVED_GOAL = 250  # A table of stops has sums up to goal + 5, each in one byte.
MAX_EXACT_BOXES = 7
MAX_TARGET = 100_000
MAX_COMPARED = 100

# Runs and dice.
MAX_GAMES = 10**10
MAX_GAME_NUMBER = 10**16
MAX_THROWS_A_GAME = 10**8
MAX_SEED = 2**64 - 1
MAX_RIGGED = 10**6

# Files and programs.
MAX_LINE = MEBIBYTE
MAX_SOURCE_DEPTH = 16
MAX_SAVE = 16 * MEBIBYTE
MAX_SAVED_MOVES = 100_000
MAX_TRANSCRIPT = 64 * MEBIBYTE
MAX_TIMEOUT = 86_400  # seconds
