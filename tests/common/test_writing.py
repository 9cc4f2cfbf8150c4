import resource
import signal
import subprocess

import pytest
from helpers import DICESHELL

from diceshell.common.writing import atomic_write


def test_replacing_keeps_links_and_permissions_and_refuses_devices(shell, folder):
    (folder / "real").touch(0o600)
    (folder / "link").symlink_to("real")
    shell("save link --force")
    assert (folder / "link").is_symlink()
    assert (folder / "real").stat().st_mode & 0o777 == 0o600
    assert '"format": 1' in (folder / "real").read_text()
    (folder / "sub").mkdir()
    shell.refuses("save sub --force", "not an ordinary file")


def test_a_failed_write_leaves_the_old_file_whole(folder):
    (folder / "f").write_text("old")
    with pytest.raises(ZeroDivisionError), atomic_write(folder / "f") as file:
        file.write(b"new")
        file.flush()
        raise ZeroDivisionError
    assert [(p.name, p.read_text()) for p in folder.iterdir()] == [("f", "old")]


def test_a_full_disk_leaves_the_old_file_whole(folder):
    (folder / "f.csv").write_text("old")
    done = subprocess.run(
        [*DICESHELL, "-c", "addplayer Amy 20; run 1e5 --csv f.csv --force"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10**5, 10**5)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr.splitlines()[-1]) == (
        1,
        "error: cannot write f.csv: file too large",
    )
    assert [(p.name, p.read_text()) for p in folder.iterdir()] == [("f.csv", "old")]


def test_a_killed_write_leaves_the_old_file_whole(folder):
    (folder / "f.csv").write_text("old")
    command = [*DICESHELL, "-c", "addplayer Amy 20; run 1e9 --show games --csv f.csv --force"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdout.read(10**6)
        process.send_signal(signal.SIGKILL)
    assert (folder / "f.csv").read_text() == "old"
    assert next(folder.glob(".*.part")).stat().st_size > 0
