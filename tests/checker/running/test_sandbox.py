"""What a submission can reach. Every file here is a dummy, and every listener is the test's own."""

import os
import re
import shlex
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import run_tool
from programs import TRANSCRIPT, checked_by_transcript, grade_book, needs, states, write_files

from diceshell.checker.running.sandbox import macos, starting
from diceshell.checker.running.sandbox.access import SUPPORT, Access, own_python, software_in
from diceshell.checker.running.sandbox.starting import Confinement, confining, sandbox_works

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these try Linux's sandbox")

RIGHT = "import random\nprint('Die', random.randint(1, 6))\n"
SECRET = "dummy-secret"


@pytest.fixture
def sandbox():
    import landlockpy

    if landlockpy.abi_version() < 1:
        pytest.skip("this kernel has no Landlock")
    assert sandbox_works()


@pytest.fixture(params=[1, 2, 4, 99], ids="Landlock up to {}".format)
def any_landlock(request, sandbox, monkeypatch):
    """Make the kernel seem older: as in Ubuntu 22.04, Debian 12 and Ubuntu 24.04."""
    from landlockpy import _syscall

    version = min(request.param, _syscall.abi_version())
    monkeypatch.setattr(_syscall, "abi_version", lambda: version)


def can(statement):
    """Whether a submission gets through a statement. It must run to its end either way."""
    program = f"import os, socket\ntry: {statement}\nexcept OSError: print('Stopped')\n"
    write_files({"a.py": f"{program}else: print('Done')"})
    results = {
        word: checked_by_transcript("a.py", f"{word}\nexit>").status == 0
        for word in ("Done", "Stopped")
    }
    assert results["Done"] != results["Stopped"]
    return results["Done"]


def is_stopped(statement):
    """Whether the sandbox stops a statement that works without it."""
    is_stopped = not can(statement)
    with confining(Confinement(uses_sandbox=False)):
        assert can(statement)
    return is_stopped


@pytest.mark.parametrize(
    "statement",
    [
        "open(DUMMY).read()",
        "open(DUMMY, 'a').write('')",
        "open(DUMMY + '.new', 'w')",
        "os.listdir(os.path.dirname(DUMMY))",
        "os.rename(DUMMY, DUMMY + '2'); os.rename(DUMMY + '2', DUMMY)",
        "os.symlink(DUMMY, 'link'); open('link').read()",
        "open(f'/proc/{os.getppid()}/environ').read()",
    ],
)
def test_nothing_outside_is_read_or_changed(folder, sandbox, statement):
    write_files({"dummy.txt": SECRET})
    assert is_stopped(statement.replace("DUMMY", repr(str(folder / "dummy.txt"))))


def test_what_may_be_read_may_not_be_changed(folder, sandbox):
    write_files({"library/a.txt": SECRET})
    command = ["/bin/sh", "-c", "cat library/a.txt; echo x > library/a.txt; echo x > library/b.txt"]
    program = starting.start(command, Access([folder / "library"], []), stdout=subprocess.PIPE)
    assert SECRET in program.communicate()[0].decode()
    assert [path.read_text().strip() for path in (folder / "library").iterdir()] == [SECRET]


def test_no_mode_time_or_length_outside_is_changed(folder, any_landlock):
    dummy = write_files({"dummy.txt": SECRET}) / "dummy.txt"
    dummy.chmod(0o600)
    os.utime(dummy, (1000, 1000))
    before = dummy.stat()
    calls = ["chmod(DUMMY, 0o666)", "utime(DUMMY)", "truncate(DUMMY, 0)", "chown(DUMMY, 7, 7)"]
    calls += ["open(DUMMY, os.O_TRUNC)", "setxattr(DUMMY, 'user.a', b'a')"]
    program = f"import os\nDUMMY = {str(dummy.absolute())!r}\n"
    program += "".join(f"try: os.{call}\nexcept OSError: pass\n" for call in calls)
    write_files({"a.py": program + RIGHT})
    assert checked_by_transcript("a.py").status == 0
    assert dummy.stat() == before
    assert dummy.stat().st_ctime_ns == before.st_ctime_ns


def test_another_process_gets_no_signal(folder, any_landlock):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as dummy:
        assert is_stopped(f"os.kill({dummy.pid}, 0)")


@pytest.mark.parametrize(
    "harmless",
    [
        "import shutil; shutil.copy2(__file__, 'copy.py'); assert open('copy.py').read()",
        "import multiprocessing\nwith multiprocessing.Lock(): pass",
    ],
    ids=["copying", "a lock"],
)
def test_what_is_harmless_is_allowed(folder, any_landlock, harmless):
    write_files({"a.py": f"{harmless}\n{RIGHT}"})
    assert checked_by_transcript("a.py").status == 0


def test_a_failed_assertion_still_aborts(folder, any_landlock):
    write_files({"a.py": "import os; os.abort()"})
    assert "(Aborted)" in checked_by_transcript("a.py").faults[0].message


@pytest.mark.parametrize("handling", ["raise", "print(error)"])
def test_a_refusal_is_not_blamed_on_the_student(folder, sandbox, handling):
    saving = f"open({str(folder / 'scores.txt')!r}, 'w')"
    write_files({"a.py": f"try: {saving}\nexcept OSError as error: {handling}\n{RIGHT}"})
    report = checked_by_transcript("a.py")
    assert (report.faults, report.error[:19]) == ((), "the sandbox refused")


@pytest.mark.parametrize(
    ("limit", "most", "statement", "message"),
    [
        ("_MOST_PROCESSES", 3, "os.fork() or time.sleep(20)", "too many processes"),
        ("_MOST_FILES", 4, "open(str(number), 'w')", "too many files"),
        ("_MOST_ON_DISK", 4000, "open(str(number), 'w').write('x' * 1000)", "too much to files"),
    ],
)
def test_a_run_is_limited(folder, monkeypatch, limit, most, statement, message):
    monkeypatch.setattr(f"diceshell.checker.running.process.{limit}", most)
    write_files({"a.py": f"import os, time\nfor number in range(5): {statement}\ntime.sleep(20)"})
    assert message in checked_by_transcript("a.py").faults[0].message


@pytest.mark.parametrize(("name", "kind"), [("TCP", "SOCK_STREAM"), ("UDP", "SOCK_DGRAM")])
def test_there_is_no_network(folder, any_landlock, name, kind):
    with socket.socket(type=getattr(socket, kind)) as listener:
        listener.bind(("127.0.0.1", 0))
        if name == "TCP":
            listener.listen()
        address = listener.getsockname()
        assert is_stopped(
            f"s = socket.socket(type=socket.{kind}); s.connect({address}); s.send(b'a')"
        )


def test_a_local_socket_is_out_of_reach(folder, sandbox):
    if "local sockets" in starting.not_stopped():
        pytest.skip("this kernel cannot stop local sockets")
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("s")
        listener.listen()
        assert is_stopped(f"socket.socket(socket.AF_UNIX).connect({str(folder / 's')!r})")


@needs("cc")
@pytest.mark.parametrize("way", ["{}/model.h", "../../../../../../../..{}/model.h"])
def test_the_compiler_includes_nothing_from_outside(folder, sandbox, way):
    source = f'#include "{way.format(folder)}"\nint main(void) {{ return 0; }}'
    write_files({"model.h": f"#error {SECRET}", "hw/a.c": source})
    report = checked_by_transcript(folder / "hw")
    assert SECRET not in repr(report)
    assert "model.h" in report.error


def test_our_environment_stays_ours(folder, monkeypatch):
    monkeypatch.setenv("DUMMY_TOKEN", SECRET)
    write_files({"a.py": "import os\nprint('Token', os.environ.get('DUMMY_TOKEN'))"})
    assert checked_by_transcript("a.py", "Token None\nexit>").status == 0


def test_no_run_sees_what_another_saved(folder):
    program = """import os, tempfile
for place in (os.path.dirname(__file__), ".", os.path.expanduser("~"), tempfile.gettempdir()):
    assert not os.path.exists(os.path.join(place, "score.txt"))
for place in (os.path.dirname(__file__), ".", os.path.expanduser("~"), tempfile.gettempdir()):
    open(os.path.join(place, "score.txt"), "w").close()
"""
    write_files({"a.py": program + RIGHT, **{f"t/{number}.txt": TRANSCRIPT for number in range(6)}})
    assert run_tool("replay", "t", "--program", "a.py").returncode == 0


@pytest.mark.slow
@needs("javac")
def test_java_has_a_home_of_its_own(folder):
    program = """import java.io.File;
public class Game { public static void main(String[] words) throws Exception {
    File.createTempFile("score", "txt");
    if (new File(System.getProperty("user.home"), "score.txt").createNewFile())
        System.out.println("Die " + (1 + (int) (Math.random() * 6)));
} }"""
    write_files({"Game.java": program, "t/1.txt": TRANSCRIPT, "t/2.txt": TRANSCRIPT})
    assert run_tool("replay", "t", "--program", "Game.java").returncode == 0


def test_a_typed_command_runs_as_the_user(folder, monkeypatch):
    monkeypatch.setenv("WORD", "Die")
    write_files({"a.py": "import os\nopen('saved', 'w')\nprint(os.environ['WORD'])"})
    assert checked_by_transcript(shlex.join([sys.executable, "a.py"]), "Die\nexit>").status == 0
    assert (folder / "saved").exists()


def test_only_the_parts_of_a_prefix_that_hold_software_are_readable(folder):
    write_files({"bin/python": "", "lib/a.so": "", "marks.csv": "", "course/model.py": ""})
    assert sorted(path.name for path in software_in([folder])) == ["bin", "lib"]


@pytest.fixture
def broken_sandbox(folder, monkeypatch):
    """A sandbox that seems to start, and stops nothing."""
    monkeypatch.setattr(
        starting.system, "start_confined", lambda command, _, how: subprocess.Popen(command, **how)
    )
    write_files({"in/amy.py": RIGHT, "die.txt": TRANSCRIPT, "a.toml": 'transcripts = "die.txt"'})
    sandbox_works.cache_clear()
    yield
    sandbox_works.cache_clear()


@pytest.mark.parametrize(
    ("stopped", "is_trusted"),
    [
        ("outside", True),
        ("echo changed|chmod", False),
        ("read secret|chmod", False),
        ("read secret|echo changed", False),
        ("[$]1", False),
    ],
)
def test_the_probe_wants_reading_and_writing_stopped_but_nothing_else(
    broken_sandbox, monkeypatch, stopped, is_trusted
):
    lines = [line for line in starting._PROBE.splitlines() if not re.search(stopped, line)]
    monkeypatch.setattr(starting, "_PROBE", "\n".join(lines))
    assert sandbox_works() == is_trusted


@pytest.mark.parametrize("hidden", ["python", "rig"])
def test_the_probe_fails_if_the_sandbox_hides_what_programs_need(sandbox, monkeypatch, hidden):
    start = starting.system.start_confined
    needed = own_python() if hidden == "python" else [SUPPORT]

    def hiding(command, access, how):
        readable = [path for path in access.readable if not any(map(path.samefile, needed))]
        return start(command, access._replace(readable=readable), how)

    monkeypatch.setattr(starting.system, "start_confined", hiding)
    assert not sandbox_works.__wrapped__()


def test_grade_refuses_where_the_probe_is_not_stopped(folder, broken_sandbox):
    command = ["grade", "in", "--assignment", "a.toml", "--csv", "m.csv"]
    refusal = run_tool(*command)
    assert refusal.returncode == 2
    assert "--no-sandbox" in refusal.stderr
    assert not (folder / "m.csv").exists()
    assert run_tool(*command, "--no-sandbox").returncode == 0
    assert grade_book(folder / "m.csv")["amy"]["result"] == "pass"


@pytest.mark.parametrize("command", [["check", "--assignment", "a.toml"], ["replay", "die.txt"]])
def test_others_go_on_and_say_so_once(broken_sandbox, command):
    done = run_tool(*command, "--program", "in/amy.py")
    assert (done.returncode, done.stderr.count("with all your rights")) == (0, 1)


def test_the_workers_of_grade_are_confined(folder, sandbox):
    program = f"print(open({str(folder / 'die.txt')!r}).read().splitlines()[1])"
    write_files({"in/amy.py": program, "die.txt": "Hi\nDie\nexit>"})
    write_files({"a.toml": 'transcripts = "die.txt"'})
    run_tool("grade", "in", "--assignment", "a.toml", "--feedback", "out")
    assert "PermissionError" in (folder / "out" / "amy.txt").read_text()


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root can change its user")
def test_root_can_run_a_program_as_another_user(folder):
    write_files({"hw/run": "#!/bin/sh\ntouch saved && id -un", "a.txt": "nobody\nexit>"})
    write_files({"a.toml": 'transcripts = "a.txt"'})
    (folder / "hw" / "run").chmod(0o755)
    command = ["check", "--assignment", "a.toml", "--program", "hw"]
    assert run_tool(*command, "--run-as", "nobody").returncode == 0
    assert run_tool(*command).returncode == 1


def test_on_macos_a_path_is_never_part_of_the_rules():
    command = macos.confining_command(["./a"], Access([Path('/r")')], [Path("/w")]))
    assert command[:5] == ["/usr/bin/sandbox-exec", "-D", 'P0=/r")', "-D", "P1=/w"]
    assert command[-1] == "./a"
    assert command[-2].splitlines()[-2:] == [
        '(allow file-read-data (subpath (param "P0")))',
        '(allow file-read-data file-write* (subpath (param "P1")))',
    ]


@pytest.mark.parametrize(("program", "is_right"), [(RIGHT, True), ("open('/dev/full')", False)])
def test_a_full_disk_is_the_machines_lack(folder, monkeypatch, program, is_right):
    monkeypatch.setattr("diceshell.checker.running.program.is_full", lambda folder: True)
    write_files({"a.py": program})
    report = checked_by_transcript("a.py")
    if is_right:
        assert states(report) == {"die": "met"}
    else:
        assert "scratch disk is full" in report.error
