import os
import shlex
import signal
import subprocess
import time

import pytest
from helpers import DICESHELL, Shell, posix_only, sends_ctrl_c, windows_only

from diceshell import DiceError
from diceshell.common.writing import Destination, Draft, atomic_write

limits_file_size = posix_only("Windows has no ulimit with which to imitate a full disk")


@posix_only("Windows has no permission bits")
def test_replacing_keeps_links_and_permissions(shell, folder):
    (folder / "real").touch(0o600)
    (folder / "link").symlink_to("real")
    shell("save link --force")
    assert (folder / "link").is_symlink()
    assert (folder / "real").stat().st_mode & 0o777 == 0o600
    assert '"format":' in (folder / "real").read_text()


def test_a_folder_is_not_replaced(shell, folder):
    (folder / "sub").mkdir()
    shell.refuses("save sub --force", "not an ordinary file")


def test_a_failed_write_leaves_the_old_file_whole(folder):
    (folder / "f").write_text("old")
    with pytest.raises(ZeroDivisionError), atomic_write(Destination(folder / "f")) as file:
        file.write(b"new")
        file.flush()
        raise ZeroDivisionError
    assert [(p.name, p.read_text()) for p in folder.iterdir()] == [("f", "old")]


@pytest.mark.slow
@limits_file_size
def test_a_full_disk_leaves_the_old_file_whole(folder):
    (folder / "f.csv").write_text("old")
    done = in_bash("ulimit -f 100; dice -c 'addplayer Amy 20; run 1e5 --csv f.csv --force'")
    assert (done.returncode, done.stderr.splitlines()[-1]) == (
        1,
        "error: cannot write f.csv: file too large",
    )
    assert [(p.name, p.read_text()) for p in folder.iterdir()] == [("f.csv", "old")]


@pytest.mark.slow
def test_a_killed_write_leaves_the_old_file_whole(folder):
    (folder / "f.csv").write_text("old")
    command = [*DICESHELL, "-c", "addplayer Amy 20; run 1e9 --show games --csv f.csv --force"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        while not any(part.stat().st_size for part in folder.glob(".*.part")):
            assert process.stdout.read(10**5)
        process.kill()
    assert (folder / "f.csv").read_text() == "old"
    assert next(folder.glob(".*.part")).stat().st_size > 0


def in_bash(script):
    command = ["bash", "-c", f'dice() {{ {shlex.join(DICESHELL)} "$@"; }}; {script}']
    return subprocess.run(command, capture_output=True, text=True)


@limits_file_size
def test_a_recording_that_cannot_be_written_leaves_the_old_one_whole(folder):
    (folder / "r.txt").write_text("old")
    done = in_bash("ulimit -f 8; dice --record r.txt --force -c 'addplayer A 20; run 20'")
    errors = [line for line in done.stderr.splitlines() if line.startswith(("error", "Recorded"))]
    assert errors == ["error: cannot write r.txt: file too large; the recording has stopped"]
    assert (done.returncode, [path.read_text() for path in folder.iterdir()]) == (1, ["old"])


@pytest.mark.slow
@sends_ctrl_c
def test_holding_ctrl_c_keeps_the_rows_of_the_kept_games(folder):
    command = [*DICESHELL, "-c", "addplayer Amy 20; run 1e9 --csv x.csv"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while not any(part.stat().st_size > 3 * 10**7 for part in folder.glob(".*.part")):
            assert process.poll() is None
            time.sleep(0.01)
        while process.poll() is None:
            process.send_signal(signal.SIGINT)
            # This is thirty times as fast as a key repeats. With no pause at all, signals come
            # faster than any handler in Python can return, and overflow the stack.
            time.sleep(0.001)
        messages = process.stderr.read()
    games = (folder / "x.csv").read_bytes().count(b"\n") - 1
    assert messages.endswith(
        f"Stopped after {games:,} games; stats shows them, and run carries on.\n"
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "rows"),
    [
        (["-c", "addplayer A 20; run 3000 --show turns --csv g.csv"], 3000),
        (["check", "log", "log", "--csv", "g.csv"], 2),
    ],
)
def test_a_file_is_written_although_the_reader_has_gone(folder, arguments, rows):
    (folder / "log").write_text(Shell()("addplayer Amy 20; run"))
    reader, writer = os.pipe()
    os.close(reader)
    subprocess.run([*DICESHELL, *arguments], stdout=writer, stderr=writer)
    os.close(writer)
    assert len((folder / "g.csv").read_text().splitlines()) == 1 + rows


@pytest.mark.slow
@pytest.mark.parametrize("separator", ["; ", "\n"])
def test_a_closed_pipe_warns_once_that_the_rest_did_not_run(folder, separator):
    script = separator.join(["addplayer A 20", "run 1e9 --show turns", "stats", "save s.json"])
    (folder / "a.dice").write_text(script)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    for how in (["-f", "a.dice"], ["-c", script]):
        with subprocess.Popen([*DICESHELL, *how], text=True, **pipes) as process:
            process.stdout.readline()
            process.stdout.close()
            warnings = process.stderr.read().splitlines()[1:]
        assert warnings == [
            "warning: the output was closed, so the remaining commands were not run"
        ]


@posix_only("Windows has no /dev")
@pytest.mark.parametrize(("name", "redirect"), [("/dev/stdout", ">>"), ("/dev/fd/3", "3>>")])
def test_an_open_stream_is_appended_to(folder, name, redirect):
    (folder / "all.log").write_text("earlier\n")
    in_bash(f"dice -c 'addplayer A 20; run 2 --show none --csv {name} --force' {redirect} all.log")
    starts = [line.split(",")[0] for line in (folder / "all.log").read_text().splitlines()]
    assert starts == ["earlier", "game", "1", "2"]


def test_the_later_of_two_writers_is_refused_and_loses_nothing(folder):
    first = Shell(1)
    second = Shell(2)
    first("record z.txt")
    first.refuses("save z.txt --force", "being recorded")
    second("save z.txt")
    with pytest.raises(DiceError, match="yours is beside it"):
        first("record off")
    assert '"seed": 2' in (folder / "z.txt").read_text()
    assert "dice> seed 1" in next(folder.glob("z-*.txt")).read_text()


@windows_only("elsewhere an open file can be replaced")
def test_a_file_that_is_open_is_refused_before_the_run(shell, folder):
    (folder / "f.csv").write_text("old")
    shell("addplayer Amy 20")
    with (folder / "f.csv").open():
        shell.refuses("run --csv f.csv --force", "open in another program.*close it")
    assert shell.out.results.getvalue() == ""
    assert [(p.name, p.read_text()) for p in folder.iterdir()] == [("f.csv", "old")]


@windows_only("elsewhere an open file can be replaced")
def test_a_file_that_is_opened_meanwhile_costs_no_data(folder):
    (folder / "f.csv").write_text("old")
    draft = Draft(Destination(folder / "f.csv"))
    draft.file.write(b"new")
    with (folder / "f.csv").open(), pytest.raises(DiceError, match="yours is beside it, as f-"):
        draft.commit()
    assert (folder / "f.csv").read_text() == "old"
    assert [path.read_text() for path in folder.glob("f-*.csv")] == ["new"]
