"""Output is compared as a person would have seen it."""

import pytest
from helpers import run_tool
from hypothesis import given
from hypothesis import strategies as st
from programs import checked_by_transcript, needs, runs_programs, write_files

from diceshell.checker.running.screen import is_full_screen, shown_lines


@pytest.mark.parametrize(
    ("output", "seen"),
    [
        ("\x1bcHi", "Hi"),
        ("\x1b7Hi\x1b8", "Hi"),
        ("Die \x1b7...\x1b8\x1b[K4", "Die 4"),
        ("Die \x1b[s...\x1b[u\x1b[K4", "Die 4"),
        ("Rolling\rThrew 4", "Threw 4"),
        ("Rolling on\rThrew 4", "Threw 4 on"),
        ("Rolling on\r\x1b[KThrew 4", "Threw 4"),
        ("Rolling on\x1b[2K\x1b[GThrew 4", "Threw 4"),
        ("Die 1\b2\b4", "Die 4"),
        ("A\nRolling\n\x1b[F\x1b[KThrew 4", "A|Threw 4"),
        ("A\nB\nC\n\x1b[2A\x1b[JD", "A|D"),
        ("One\n\x1b[H\x1b[2JTwo", "One|Two"),
        ("One\x1b[2J\x1b[1;1HTwo\x1bcThree", "One|Two|Three"),
        ("One\n\x1b[H\x1b[J\x1b[ATwo", "One|Two"),
        ("\x1b]0;Title\x07\x1b[?25l\x1b[38:5:1mA\a\tB\r\nC", "A\tB|C"),
    ],
)
def test_what_is_seen(output, seen):
    assert "|".join(filter(None, map(str.rstrip, shown_lines(output)))) == seen
    assert not is_full_screen(output)


CODES = st.builds(
    "\x1b[{}{}{}".format,
    st.sampled_from(["", "?"]),
    st.sampled_from(["", "0", "2", "9999", "1;2;3;4", "²"]),
    st.sampled_from("@ABCDEFGHJKLMPXacdefghlmnrsu'"),
)


@given(st.lists(CODES | st.text("ab\r\n\b\x1b78cM#(]%", max_size=4)))
def test_no_codes_break_it(pieces):
    text = "".join(pieces)
    assert len("".join(shown_lines(text))) <= 260 * len(text)


DIE = "import os, random\nface = random.randint(1, 6)\n"


@pytest.mark.slow
@runs_programs
@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.py", f"{DIE}os.system('CLS'); os.system('title A & color 0a'); print('Die', face)"),
        ("a.py", f"{DIE}print('Die', face); os.system('clear'); os.system('pause>nul')"),
        pytest.param(
            "a.c",
            'int main() { system("color 0a"); printf("Die %d", rand() % 6 + 1); system("PAUSE"); }',
            marks=needs("cc"),
        ),
        pytest.param(
            "A.java",
            "class A { public static void main(String[] w) throws Exception {"
            'new ProcessBuilder("cmd", "/c", "cls").inheritIO().start().waitFor();'
            'System.out.print("Die " + (1 + (int) (Math.random() * 6))); } }',
            marks=needs("javac"),
        ),
    ],
    ids=["Python", "clear", "C", "Java"],
)
def test_console_commands_are_harmless(folder, monkeypatch, name, source):
    monkeypatch.delenv("TERM", raising=False)
    write_files({name: source})
    assert checked_by_transcript(name).status == 0


@runs_programs
def test_a_result_that_is_overwritten_was_not_shown(folder):
    write_files({"a.py": f"{DIE}print('Die', face, end='\\r'); print('Die 9')"})
    assert checked_by_transcript("a.py", match="numbers").status == 1


@runs_programs
@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.py", f"{DIE}print('\\033[5;10H', face, '\\033[2;1HDie')"),
        ("a.py", f"{DIE}import curses\ncurses.wrapper(lambda w: (w.addstr('Die'), w.getch()))"),
        ("a.c", "#include <ncurses.h>\nint main(void) { initscr(); }"),
    ],
    ids=["jumps", "curses", "ncurses"],
)
def test_a_full_screen_program_is_never_failed(folder, name, source):
    write_files({name: source})
    assert "whole screen" in checked_by_transcript(name).error


@runs_programs
def test_a_transcript_of_release_1_2_0_passes_once_it_is_updated(folder):
    opening = "os.system('cls'); print('\\033cHi'); print('Rolling 1 2', end='\\r')"
    old = "rig> 4\nsh: 1: cls: not found\n\ufffdcHi\nRolling 1 2Die 4\nexit>\n"
    write_files({"a.py": f"{DIE}{opening}; print('Die', face, ' ' * 9)", "t.txt": old})
    replay = ["replay", "t.txt", "--program", "a.py"]
    assert run_tool(*replay).returncode == 1
    assert run_tool(*replay, "--update").returncode == 0
    assert run_tool(*replay, "--match", "exact").returncode == 0
