"""Commands and forms are listed by hand, so these tests notice one that was forgotten."""

import importlib
import pkgutil
import subprocess
import sys

import pytest

import diceshell.shell
from diceshell.checker.commands import declarations
from diceshell.cli import load_catalog
from diceshell.shell.core.command import Command, Form


def declared(kind):
    found = pkgutil.walk_packages(diceshell.shell.__path__, "diceshell.shell.")
    modules = [declarations, *(importlib.import_module(module.name) for module in found)]
    return {
        member.handler
        for module in modules
        for member in vars(module).values()
        if isinstance(member, kind)
    }


def test_every_command_is_in_the_catalog():
    assert declared(Command) == {command.handler for command in load_catalog().commands.values()}


def test_every_form_is_listed_by_a_command():
    commands = load_catalog().commands.values()
    assert declared(Form) == {form.handler for command in commands for form in command.forms}


def test_a_games_help_names_real_commands():
    catalog = load_catalog()
    for game in catalog.games.values():
        assert set(game.commands) <= set(catalog.commands)


@pytest.mark.slow
def test_the_shell_works_without_the_checker(folder):
    (folder / "t.txt").write_text("dice> seed\n0\n")
    script = (
        "import sys; sys.modules['diceshell.checker'] = None\n"
        "from diceshell.shell.command_line import Product, run_program\n"
        "sys.exit(run_program(Product()))"
    )
    line = "addplayer Amy 20; run; help; help replay; replay t.txt"
    done = subprocess.run([sys.executable, "-c", script, "-c", line], capture_output=True)
    assert done.returncode == 0 and done.stdout.endswith(b"1 passed, 0 failed\n")
    assert b"--program" not in done.stdout
