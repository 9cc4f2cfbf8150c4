"""Markdown transcripts, and that `--update` changes nothing but expected output."""

import codecs

import pytest
from helpers import make_link

from diceshell.transcript.format import as_expected
from diceshell.transcript.matching import matches
from diceshell.transcript.replay import replay_file

LESSON = """\
# Seeds\xa0and dice\x20\x20

dice> this is prose

```text
dice> seed 5
OLD
```

````markdown
```
dice> quit
```
````

1. The same shell goes on:

   ~~~
   dice> seed
   OLD
   ~~~

> ```
> dice> rig
> ```

The end"""


def update(path, data):
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return replay_file(path, update=True)


@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
        lambda text: text.encode("cp1252"),
    ],
)
def test_updating_markdown_changes_only_the_output(folder, save):
    assert update(folder / "a.md", save(LESSON)).outcome == "updated"
    right = LESSON.replace("OLD", "Seed 5.", 1).replace("OLD", "5")
    right = right.replace("> dice> rig\n", "> dice> rig\n> No faces are rigged.\n")
    assert (folder / "a.md").read_bytes() == save(right)
    assert replay_file(folder / "a.md").outcome == "passed"


def test_a_text_file_keeps_its_mark_and_its_line_ends(folder):
    update(folder / "a.txt", "\ufeffdice> seed\r\n1\r\ndice> rig")
    right = "\ufeffdice> seed\r\n0\r\ndice> rig\r\nNo faces are rigged."
    assert (folder / "a.txt").read_bytes() == right.encode()


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "dice> seed\n0\ndice>seed 2\nSeed 2.\n", "line 3 looks like a command"),
        ("a.txt", "dice> seed\n...\n  dice> seed 2\n...\n", "line 3 looks like a command"),
        ("a.txt", "dice>seed 2\ndice> seed\n0\n", "line 1 looks like a command"),
        ("a.md", "Hi\n```\n  dice> seed\n```\n", "line 3 looks like a command"),
        ("a.md", "```\ndice> seed\n0\n\nProse.\n", "line 1 is never closed"),
        ("a.md", "```\nseed\n```\n", "no command"),
    ],
)
def test_a_line_that_would_go_unrun_is_an_error(folder, name, text, message):
    result = update(folder / name, text)
    assert (result.outcome, (folder / name).read_text()) == ("failed", text)
    assert message in result.report


def test_dropped_comments_and_prose_are_named(folder):
    text = "dice> seed 1\nSeed 2.\n# why\n\nNow we rig some dice.\ndice> rig 6\n2 faces rigged.\n"
    warnings = [
        line for line in update(folder / "a.txt", text).report.split("\n") if "warn" in line
    ]
    assert len(warnings) == 1
    assert "dropped lines 3, 5, as" in warnings[0]


@pytest.mark.parametrize("line", ["...", "a [..] b", "[..]"])
def test_wildcards_in_real_output_are_matched_literally(line):
    assert matches([as_expected(line)], [line])
    assert not matches([as_expected(line)], ["a x b"])


def test_output_cannot_close_a_fence(folder):
    update(folder / "a.md", "~~~\ndice> addplayer ~~~ 20; odds\n~~~\n")
    assert replay_file(folder / "a.md").outcome == "passed"


def test_a_recording_inside_a_replay_cannot_write_through_a_link(folder):
    (folder / "outside").write_text("mine")
    (folder / "t.files" / "r.files").mkdir(parents=True)
    make_link(folder / "t.files" / "r.files" / "x.dice", folder / "outside")
    (folder / "t.files" / "x.dice").write_text("seed\n")
    update(folder / "t.txt", "dice> record r.txt --force\ndice> source x.dice\n")
    assert (folder / "outside").read_text() == "mine"
    assert "outside the transcript's folder" in (folder / "t.txt").read_text()


def test_a_nested_replay_cannot_read_through_a_linked_folder(folder):
    (folder / "secret").mkdir()
    (folder / "t.files").mkdir()
    make_link(folder / "t.files" / "n.files", folder / "secret")
    (folder / "t.files" / "n.txt").write_text("dice> seed\n0\n")
    text = "dice> replay n.txt\nerror: 'n.files' is outside [..]\n"
    assert update(folder / "t.txt", text).outcome == "passed"


def test_an_accent_matches_however_it_is_composed():
    assert matches(["Added Zoe\u0308 [..]"], ["Added Zo\u00eb (20) in seat 1."])
    assert not matches(["Added Zoe [..]"], ["Added Zo\u00eb (20) in seat 1."])


@pytest.mark.parametrize("prose", ["✓ done", "Plain", "a +AGE- b"])
def test_an_update_leaves_utf_8_as_utf_8(folder, prose):
    lesson = f"{prose}\n\n```\ndice> set style classic; addplayer Amy 20; run 1\n```\n"
    assert "note" not in update(folder / "a.md", lesson).report
    text = (folder / "a.md").read_text("utf-8")
    assert text.startswith(prose) and "Amy’s turn" in text


def test_windows_1252_becomes_utf_8_only_when_it_must(folder):
    result = update(folder / "a.txt", "Café.\r\ndice> odds turn 20\r\n".encode("cp1252"))
    assert result.outcome == "updated" and "now in UTF-8" in result.report
    text = (folder / "a.txt").read_bytes().decode()
    assert text.startswith("Café.\r\n") and "█" in text
    assert replay_file(folder / "a.txt").outcome == "passed"


def test_an_update_never_loses_bytes_that_it_cannot_read(folder):
    data = b"M\x81ller\ndice> seed\n"
    assert "save it as UTF-8" in update(folder / "a.txt", data).report
    assert (folder / "a.txt").read_bytes() == data


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("    dice> rig 6\n", 6),
        ("!!! note\n\n    ```\n    dice> rig 6\n    ```\n", 9),
        ("<details>\n```\ndice> rig 6\n```\n</details>\n", 8),
        ("<pre>dice&gt; rig 6</pre>\n", 6),
        ("```\n$ diceshell\ndice> rig 6\n```\n", 8),
        ("> - dice> rig 6\n", 6),
    ],
)
def test_a_command_that_markdown_does_not_run_gets_a_warning(folder, text, number):
    result = update(folder / "a.md", f"```\ndice> seed\n```\n\n{text}\nType `dice> help`.\n")
    (warning,) = result.warnings
    assert f"a.md:{number}: warning: this command is not run" in warning
    assert result.report.endswith(f"{warning}\n")


@pytest.mark.parametrize(
    "block",
    [
        ">```\n>dice> help stats\n>```\n",
        ">>```\n>>dice> help stats\n>>```\n",
        ">1. ```\n>    dice> help stats\n>    ```\n",
        "  ```\ndice> help stats\n  ```\n",
    ],
)
def test_indented_output_passes_after_an_update_in_any_margin(folder, block):
    assert update(folder / "a.md", block).outcome == "updated"
    result = replay_file(folder / "a.md")
    assert (result.report, result.warnings) == (f"ok {folder.as_posix()}/a.md\n", ())
