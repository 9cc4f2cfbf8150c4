import pytest
from programs import write_files

from diceshell import DiceError
from diceshell.checker.judging.by_transcript.format import read_transcript

CLEAN = "# A 1 loses\n# the turn.\n\nrig> 65\nAgain?\ntype> y\nrig> 1\n# 1\ntype>\nexit>\n"


def read(content):
    return read_transcript(write_files({"a.txt": content}) / "a.txt")


def test_every_kind_of_line(folder):
    transcript = read(CLEAN)
    assert transcript.description == "A 1 loses the turn."
    assert (transcript.faces, transcript.answers) == ([6, 5, 1], ["y", ""])
    assert [step.expected for step in transcript.steps] == [["Again?"], ["# 1"], []]
    assert transcript.must_exit


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.rstrip(),
        CLEAN.replace("Again?", "\x1b[32mAgain?\x1b[0m"),
        CLEAN + "\n\n",
        CLEAN.replace("rig> 65", " Rig >6, 5").replace("type> y", "TYPE>y  "),
        CLEAN.replace("> ", ">\xa0"),
    ],
)
def test_however_it_is_saved_or_typed(folder, saved):
    assert read(saved) == read(CLEAN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Hi\nrig> 6 7", "line 2: rig> takes faces from 1 to 6, not '7'"),
        ("exit>\ntype> a", "line 2: nothing can come after exit>"),
        ("exit> 0", "stands alone"),
        ("type> \x04", "cannot be typed"),
        ("Only words", "no line starts with rig>"),
        ("dice> run 1", "without --program"),
    ],
)
def test_a_mistake_is_explained(folder, text, message):
    with pytest.raises(DiceError, match=message):
        read(text)
