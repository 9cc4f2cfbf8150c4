"""A transcript fails whenever the output changes, however little, and its report shows how."""

import re
from contextlib import contextmanager

import pytest
from helpers import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st

from diceshell.transcript import replay
from diceshell.transcript.connections import Connection
from diceshell.transcript.file import TranscriptFile
from diceshell.transcript.format import CommandStep, as_expected
from diceshell.transcript.matching import matches_with_blanks
from diceshell.transcript.protocol import COMMAND_ENDS, OUTPUT_STARTS, mark_for_question


class ScriptedShell(Connection):
    """Stands in for a shell whose output has changed. In a reply, a question comes after a |."""

    listening_mark = "<listening>"

    def __init__(self, replies):
        self.replies = list(replies)
        self.typed = []
        self.unread = self.listening_mark

    def read(self, seconds):
        text, self.unread = self.unread, ""
        return text.encode()

    def send_line(self, line):
        self.typed.append(line)
        output, asks, question = self.replies.pop(0).partition("|")
        end = mark_for_question(question) if asks else COMMAND_ENDS.format(0)
        self.unread = OUTPUT_STARTS + output + end + self.listening_mark

    send_tab = send_line

    def close(self):
        pass


@pytest.fixture
def replayed(folder, monkeypatch):
    def replay_text(text, *replies, update=False, name="t.txt"):
        @contextmanager
        def start_shell(*_):
            replay_text.shell = ScriptedShell(replies)
            yield replay_text.shell

        monkeypatch.setattr(replay, "start_shell", start_shell)
        if text is not None:
            (folder / name).write_bytes(text.encode())
        result = replay.replay_file((folder / name).relative_to(folder), update=update)
        replay_text.file = (folder / name).read_bytes().decode()
        return result

    return replay_text


@pytest.mark.parametrize(
    ("printed", "shown", "written"),
    [
        ("a b   \n", "+a b··· (literal)", "a b    (literal)"),
        ("a\tb\n", "+a→b", "a\tb"),
        ("a b\t\n", "+a b→ (literal)", "a b\t (literal)"),
        ("a b\n \n", "+· (literal)", "a b\n  (literal)"),
        ("a\xa0b\n", r"+^a\u00a0b (re)", r"^a\u00a0b (re)"),
        ("a b\r\r\n", r"+^a b\u000d (re)", r"^a b\u000d (re)"),
        ("a b\x1b[0m\n", r"+^a b\u001b\[0m (re)", r"^a b\u001b\[0m (re)"),
        ("a \u200bb\n", r"+a \u200bb", "a \u200bb"),
        ("a b", "+a b (no-eol)", "a b (no-eol)"),
    ],
)
def test_an_invisible_change_fails_is_shown_and_is_kept_by_an_update(
    replayed, printed, shown, written
):
    result = replayed("dice> x\na b\n", printed)
    assert result.outcome == "failed"
    assert shown in result.report.splitlines()
    assert replayed(None, printed, update=True).outcome == "updated"
    assert replayed.file == f"dice> x\n{written}\n"
    assert replayed(None, printed).outcome == "passed"
    assert replayed(None, "a b\n").outcome == "failed"


PIECES = ["a", " ", "\t", "...", "[..]", " (re)", " (literal)", "dice> ", "```", "\r", "\xa0", "("]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=4).map("".join))
def test_any_line_of_output_can_be_stored_and_read_back(tmp_path_factory, line):
    path = tmp_path_factory.getbasetemp() / "stored.md"
    path.write_text("```\ndice> x\n```\n")
    TranscriptFile(path).update([CommandStep(2, "dice> x", [as_expected(line)])])
    (step,) = TranscriptFile(path).steps
    assert matches_with_blanks(step.body, [line])
    assert not matches_with_blanks(step.body, [f"{line} "])


@pytest.mark.parametrize(
    ("line", "question", "outcome"),
    [
        ("Which? ace", "Which? ", "passed"),
        ("Which?   ace  ", "Which? ", "passed"),
        ("Which?", "Which? ", "passed"),
        ("Which?  ", "Which? ", "passed"),
        ("Which?ace", "Which?", "passed"),
        ("Which? ace", "Which?", "failed"),
        ("Which? ace", "Which?  ", "failed"),
        ("Which?ace", "Which? ", "failed"),
    ],
)
def test_the_spaces_after_a_question_count(replayed, line, question, outcome):
    replies = f"|{question}", "Done\n"
    assert replayed(f"dice> x\n{line}\nDone  \n", *replies).outcome == outcome
    replayed(None, *replies, update=True)
    assert replayed(None, *replies).outcome == "passed"
    assert replayed.shell.typed == ["x", "ace" if "ace" in line else ""]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.txt", "About.\nupdate: never\n\ndice> x\nold\n"),
        ("t.txt", "# Update: Never\ndice> x\nold\n"),
        ("t.txt", "Homework. update: never (it is fixed)\ndice> x\nold\n"),
        ("t.txt", "dice> x\nupdate: never\nold\n"),
        ("t.md", "<!-- update: never -->\n```\ndice> x\nold\n```\n"),
        ("t.md", "```\ndice> x\nold\n```\n\nupdate: never\n"),
    ],
)
def test_a_fixed_format_is_never_rewritten(replayed, name, text):
    result = replayed(text, "new\n", update=True, name=name)
    assert (result.outcome, replayed.file) == ("failed", text)
    assert "+new" in result.report and "update: never, so" in result.report


@pytest.mark.parametrize(
    ("text", "replies", "outcome"),
    [
        ("dice> x\na\n", ["a\n"], "passed"),
        ("dice> x\na\n\n\n", ["a\n"], "passed"),
        ("dice> x\na\n\n", ["a\n\n"], "passed"),
        ("dice> x\n...\n", ["a\n\n"], "passed"),
        ("dice> x\na\n", ["a\n\n"], "failed"),
        ("dice> x\n...\na\n", ["a\n\n"], "failed"),
        ("dice> x\na\n\ndice> y\n", ["a\n", ""], "failed"),
        ("dice> x\na\ndice> y\n", ["a\n\n", ""], "failed"),
        ("dice> x\nName: Amy\n", ["\n|Name: ", ""], "failed"),
        ("dice> x\n\nName: Amy\n", ["|Name: ", ""], "failed"),
    ],
)
def test_blank_lines_count_only_in_a_fixed_format(replayed, text, replies, outcome):
    assert replayed(text, *replies).outcome == "passed"
    assert replayed(f"update: never\n{text}", *replies, update=True).outcome == outcome


def test_a_last_blank_line_counts_in_a_fixed_markdown_block(replayed):
    text = "update: never\n```\ndice> x\na\n\n```\n"
    assert replayed(text, "a\n", name="t.md").outcome == "failed"


def test_a_lesson_may_quote_the_mark(replayed):
    assert replayed("Write `update: never`.\ndice> x\n", "a\n", update=True).outcome == "updated"


def test_a_forgotten_fence_loses_no_prose(replayed):
    text = "```text\ndice> x\n\nMy prose.\n\n```text\ndice> y\n```\n"
    result = replayed(text, "", "", update=True, name="t.md")
    assert "line 6 is a Markdown fence" in result.report and replayed.file == text


def test_the_examples_are_fixed():
    examples = list(ROOT.glob("transcripts/examples/*.txt"))
    assert examples and all(TranscriptFile(path).is_fixed for path in examples)


@pytest.mark.parametrize(
    ("printed", "outcome"),
    [
        ("Took 12 s", "passed"),
        (r"Took \d+ s|Done (re)", "passed"),
        ("Took 12 s.", "failed"),
        ("Took 12 s ", "failed"),
        ("Well Done", "failed"),
    ],
)
def test_a_regular_expression_is_for_the_whole_line(printed, outcome):
    assert matches_with_blanks([r"Took \d+ s|Done (re)  "], [printed]) == (outcome == "passed")


def test_an_update_keeps_a_regular_expression_that_still_matches(replayed):
    replayed("dice> x\nTook \\d+ s (re)\nold \\d (re)\n", "First\nTook 3 s\nnew\n", update=True)
    assert replayed.file == "dice> x\nFirst\nTook \\d+ s (re)\nnew\n"


def test_a_bad_regular_expression_is_an_error_that_names_its_line(replayed):
    text = "dice> x\na\nSeed (0 (re)\n"
    result = replayed(text, "a\n", update=True)
    assert (result.outcome, replayed.file) == ("failed", text)
    assert "line 3 is not a regular expression: missing )" in result.report


OUTPUT = "".join(f"Turn {number}\n" for number in range(300)) + "AMY 20 5\nThe end\n"


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("AMY 20 6", "t.txt:3: 'AMY 20 6' is not found; the closest real line is 'AMY 20 5'"),
        ("Turn 7\n...\nAMY won", "t.txt:5: 'AMY won' is not found; the closest real line is 'AMY"),
        ("Turn 298\n...\nTurn 1000", "the closest real line is 'Turn 299'"),
        ("Turn 299\nAMY 20 6", "t.txt:4: 'AMY 20 6' is not found"),
        ("The end\n...\nAMY 20 5", "t.txt:5: 'AMY 20 5' is in the output, but not in this place"),
    ],
)
def test_a_line_between_wildcards_that_is_not_found_is_named(replayed, lines, message):
    result = replayed(f"dice> x\n...\n{lines}\n...\n", OUTPUT)
    assert result.outcome == "failed"
    assert message in result.report
    assert len(result.report.splitlines()) < 12


DIALOGUE = """\
dice> x
Player 1:
Name: Amy
Risk factor: 20
Player 2:
Name: Dr: Who
Sure? (y/n)
OK
"""


def dialogue(name="Name: ", risk="Risk factor: ", sure="Sure? (y/n) ", player="Player"):
    return [f"{player} 1:\n|{name}", f"|{risk}", f"{player} 2:\n|{name}", f"|{sure}", "OK\n"]


@pytest.mark.parametrize(
    "changes",
    [
        {"risk": "The risk factor? "},
        {"risk": "When to stop: "},
        {"risk": "Risk factors: ", "player": "Seat"},
        {"sure": "Really? (y/n) "},
        {"name": "Player name: ", "risk": "Limit: "},
    ],
)
def test_a_reworded_question_gives_a_diff_and_an_update_keeps_the_answers(replayed, changes):
    text = DIALOGUE.replace("Dr: Who", "Ben")
    replies = dialogue(**changes)
    assert re.search(r"(?m)^\+\+\+(?s:.*)^-(Risk|Name|Sure)", replayed(text, *replies).report)
    result = replayed(text, *replies, update=True)
    assert (result.outcome, result.warnings) == ("updated", ())
    assert replayed(None, *replies).outcome == "passed"
    assert replayed.shell.typed == ["x", "Amy", "20", "Ben", ""]


@pytest.mark.parametrize(
    ("text", "replies"),
    [
        (DIALOGUE, dialogue(name="Names: ")),
        (DIALOGUE, dialogue(risk="When to stop: ", player="Seat")),
        ("dice> x\nWinner: Amy\nBye\n", ["|Who plays? ", "Winner: Amy\nBye\n"]),
        ("dice> x\nWinner: Amy\n...\n", ["|Sure? ", "error: answer y or n\n"]),
        ("dice> x\nHow many players: 2\nHow many games: 5\n", ["|How many games: ", ""]),
    ],
    ids=["two colons", "all changed", "new question", "refused", "dropped question"],
)
def test_an_unclear_answer_fails_and_leaves_the_file_alone(replayed, text, replies):
    result = replayed(text, *replies, update=True)
    assert (result.outcome, replayed.file) == ("failed", text)
    assert "it is unclear which" in result.report
