"""The manual's examples are real, and it covers the whole product."""

import doctest
import re

import pytest
from helpers import ROOT

from diceshell import dice, gutsy, yahtzee
from diceshell.checker.judging.assignment import Assignment
from diceshell.checker.judging.logs import EXERCISES
from diceshell.cli import load_catalog
from diceshell.shell.core.arguments import no_completions
from diceshell.transcript.replay import replay_file

PAGES = {
    page: page.read_text("utf-8")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
}


def pages_with(text):
    assert any(text in page for page in PAGES.values())
    return pytest.mark.parametrize(
        "page", [p for p in PAGES if text in PAGES[p]], ids=lambda p: p.relative_to(ROOT).as_posix()
    )


@pytest.mark.slow
@pages_with("\ndice> ")
def test_shell_examples_replay(page):
    result = replay_file(page)
    assert (result.outcome, result.warnings) == ("passed", ()), result.report


@pages_with("```python")
def test_python_examples_run(page):
    failed, tried = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert failed == 0
    assert tried > 0


def anchors_in(text):
    headings = re.findall(r"(?m)^#+ (.*)", text)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pages_with("](")
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (page.parent / name).resolve() if name else page
        assert target.exists()
        assert not anchor or anchor in anchors_in(PAGES[target])


def test_every_command_is_documented_and_has_a_transcript():
    transcripts = "".join(path.read_text("utf-8") for path in ROOT.glob("transcripts/*/*.txt"))
    for name, command in load_catalog().commands.items():
        assert f"`{name}" in PAGES[ROOT / "docs" / "commands.md"]
        assert re.search(rf"(?m)^dice> (.*; )?{re.escape(name)}([ ;]|$)", transcripts), name
        assert all(
            option.name in "".join(PAGES.values()) for option in command.all_options.values()
        )


def test_a_transcript_presses_tab_after_every_command_that_completes_something():
    transcripts = "".join(path.read_text("utf-8") for path in ROOT.glob("transcripts/tab/*.txt"))
    for command in load_catalog().commands.values():
        if command.completer is not no_completions or command.form_words:
            assert re.search(rf"(?m)^dice> {command.name} .*<Tab>$", transcripts), command.name


@pytest.mark.parametrize("module", [dice, gutsy, yahtzee])
def test_every_public_name_is_documented(module):
    for name in module.__all__:
        assert re.search(rf"`{name}\b", PAGES[ROOT / "docs" / "api.md"]), name


def test_every_requirement_is_documented():
    for game in EXERCISES:
        for requirement in Assignment(game).requirements():
            assert f"| `{requirement.id}`" in PAGES[ROOT / "docs" / "checking" / "README.md"]
