"""The commands, a module for each topic, and the table that holds them all."""

from diceshell.shell.command import CommandTable


def command_table() -> CommandTable:
    """Return every command, grouped as `help` lists them."""
    # Importing these takes a third as long as prompt_toolkit does, so the first prompt does not
    # wait for it.
    from diceshell.shell.commands import (
        answers,
        coaching,
        dialogues,
        general,
        moves,
        one_hand,
        players,
        runs,
        settings,
        storage,
        tools,
    )

    return CommandTable(
        {
            "Tables": (*players.COMMANDS, *runs.COMMANDS),
            "Playing": (*one_hand.COMMANDS, *moves.COMMANDS, *dialogues.COMMANDS),
            "Exact answers": (*answers.COMMANDS, *coaching.COMMANDS),
            "Dice and settings": settings.COMMANDS,
            "Files": (*storage.COMMANDS, *tools.COMMANDS),
            "Shell": general.COMMANDS,
        }
    )
