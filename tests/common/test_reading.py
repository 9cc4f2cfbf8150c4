import codecs
import io
import subprocess
from functools import cache
from pathlib import Path

import pytest
from helpers import DATA, DICESHELL, Shell, run_cli
from hypothesis import example, given, settings
from hypothesis import strategies as st

from diceshell.checker.classroom.gradebook import read_rows
from diceshell.checker.judging.assignment import read_assignment
from diceshell.common.reading import stream_lines

SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16-le": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16-unmarked": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "no-break-spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "windows-no-break-spaces": lambda text: text.replace(" ", "\xa0").encode("cp1252"),
    "no-final-newline": lambda text: text.rstrip("\n").encode(),
}
SAMPLES = {
    "source f.txt": "addplayer “Zoë O’Neil” 20\naddplayer Ben\n25\nplayers\n",
    "check f.txt": (DATA / "examples" / "gutsy-classic.out")
    .read_text("utf-8")
    .replace("Ben", "Zoë"),
    "load f.txt; players; stats": (DATA / "saves" / "gutsy-format-1.json").read_text("utf-8"),
    "replay f.txt": "Café.\ndice> addplayer Zoë 20\nAdded Zoë (20) in seat 1.\n",
}


@cache
def result_with(data, line):
    Path("f.txt").write_bytes(data)
    return Shell()(line)


@pytest.mark.parametrize("line", SAMPLES)
@pytest.mark.parametrize("form", SAVED_AS)
def test_every_kind_of_file_in_every_form(folder, line, form):
    clean = result_with(SAMPLES[line].encode(), line)
    assert result_with(SAVED_AS[form](SAMPLES[line]), line) == clean != ""


def test_size_limits(shell, folder):
    with (folder / "big").open("wb") as file:
        file.truncate(2**26 + 1)
    shell.refuses("load big", "16 MiB")
    shell.refuses("source big", "1 MiB")
    shell.refuses("replay big", "failed")
    assert "64 MiB" in shell.out.results.getvalue()


def lines_of(data):
    return list(stream_lines(io.BufferedReader(io.BytesIO(data)), "a script"))


NAMES = st.text(st.characters(), min_size=1, max_size=12).filter(str.isprintable) | st.text(
    st.characters(categories=["L", "M", "N", "P", "S"]), min_size=1, max_size=12
)


@pytest.mark.slow
@settings(max_examples=400)
@given(st.lists(NAMES, min_size=1, max_size=3), st.sampled_from(["{}", "addplayer {} 20"]))
@example(["Иван", "Amy★", "ÉÈ"], "addplayer {} 20")
@example(["BMé", "MZé", "%PDF-é"], "{}")
def test_any_printable_names_saved_as_utf_8_read_back_the_same(names, pattern):
    lines = [pattern.format(name) for name in names]
    assert lines_of("\n".join(lines).encode()) == lines


@pytest.mark.parametrize(
    "line",
    ["José", "addplayer ÉÈ 20", "addplayer “RENÉ” 20", "\x1b[31mZoé\x1b[0m", "BMé"],
)
def test_a_short_or_coloured_line_in_windows_1252(line):
    assert lines_of(line.encode("cp1252")) == [line]


@pytest.mark.parametrize(
    ("arguments", "data", "name"),
    [
        ([], "addplayer\nИван\n20\n".encode(), "Иван"),
        ([], "addplayer Amy★ 20\n".encode(), "Amy★"),
        (["-c", "addplayer"], b"Jos\xe9\n20\n", "José"),
    ],
)
def test_names_from_a_pipe(arguments, data, name):
    assert run_cli(*arguments, stdin=data).stderr == f"Added {name} (20) in seat 1.\n"


@pytest.mark.parametrize(
    ("encoding", "printed"), [("utf-8", "Added Zoë"), ("cp1252", "byte 0xEB; save it as UTF-8")]
)
def test_an_accent_that_comes_after_a_pipes_first_delivery(encoding, printed):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*DICESHELL, "--seed", "5"], **pipes) as shell:
        shell.stdin.write(b"seed\n")
        shell.stdin.flush()
        assert shell.stdout.readline() == b"5\n"
        _, messages = shell.communicate("addplayer Zoë 20\n".encode(encoding), 60)
    assert printed in messages.decode()


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_into_a_file(shell, folder, encoding):
    comments = f"# {'x' * 1000}\n" * 1000
    (folder / "long.dice").write_bytes(f"{comments}addplayer José 25\n".encode(encoding))
    shell("source long.dice")
    assert shell.state.session.table.names == ["José"]


@pytest.mark.parametrize("command", ["source", "load"])
def test_what_cannot_be_decoded_is_refused_with_the_cause(shell, folder, command):
    (folder / "f").write_bytes(b"addplayer M\x81ller 20\n")
    shell.refuses(f"{command} f", "cannot read f: .* 0x81; save it as UTF-8")


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Идентификатор,Полное имя,Оценка\nУчастник 101,Иван Петров,\n"),
        ("cp1250", "Identyfikator,Imię i nazwisko,Ocena\nUczestnik 101,Łukasz Żółć,\n"),
        ("cp1252", "Identifier,Full name,Grade\nParticipant 101,Zoë Muñoz,\n"),
    ],
)
def test_a_worksheet_in_a_code_page(folder, encoding, text):
    (folder / "a.csv").write_bytes(text.encode(encoding))
    assert read_rows(folder / "a.csv") == [row.split(",") for row in text.splitlines()]


@pytest.mark.parametrize("example", ["gutsy-standard", "yahtzee-1"])
def test_a_stray_byte_changes_nothing_in_a_log(shell, folder, example):
    log = (DATA / "examples" / f"{example}.out").read_bytes()
    reports = []
    for first_line in (b"Muller\n", b"M\x81ller\n"):
        (folder / "a.log").write_bytes(first_line + log)
        reports.append(shell.json("check a.log"))
    assert reports[0] == reports[1]


def test_symbols_in_an_assignment(folder):
    (folder / "a.toml").write_text('[hands]\nyahtzee = ["★Jackpot★"]\n', "utf-8")
    assert list(read_assignment(folder / "a.toml", "yahtzee")[1].hand_names) == ["★Jackpot★"]
