"""The `dice>` shell, which reads commands, runs them and prints the results.

Its packages, from the top layer down:

    frontends   read lines from the prompt or from a script
    commands    the commands that belong to no single game
    games       each game's own commands, text and board
    tables      seat players and run games, whichever the game
    core        the classes that all of those build on
"""
