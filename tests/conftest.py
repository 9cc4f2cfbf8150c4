import compileall
import gc
import os
import signal
import tempfile
from contextlib import ExitStack

import pytest
from helpers import DATA, ON_WINDOWS, ROOT, Shell
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from window import Window

from diceshell import yahtzee

pytest_plugins = ["pytester"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure(config):
    """Keep every test, and every shell that one starts, away from the user's own folders."""
    home = tempfile.TemporaryDirectory(prefix="diceshell-tests-")
    config.add_cleanup(home.cleanup)
    # The workers inherit one cache, so that Yahtzee is solved once for them all.
    is_worker = hasattr(config, "workerinput")
    for kind in ("CONFIG", "STATE") if is_worker else ("CACHE", "CONFIG", "STATE"):
        os.environ[f"DICESHELL_{kind}"] = f"{home.name}/{kind.lower()}"
    # The shell asks for this too: idle threads of OpenBLAS keep a processor busy.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # A background job ignores these, and so would the shells that the tests must interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if not ON_WINDOWS:
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
    if not is_worker:
        # Hundreds of shells would each compile the source, if Python is told to keep no cache.
        compileall.compile_dir(ROOT / "diceshell", quiet=2)
        compileall.compile_file(DATA / "programs" / "exercise.py", quiet=2)
    if not is_worker and config.args_source == pytest.Config.ArgsSource.TESTPATHS:
        for joker in ("forced", "free"):
            yahtzee.optimal_mean(joker=joker)


def pytest_xdist_auto_num_workers():
    """Many tests wait for another process, so one more worker keeps the processors busy."""
    return (os.cpu_count() or 1) + 1


def pytest_collection_finish():
    # On its first run, Hypothesis looks for the owner of its generator, which freezing would hide.
    given(st.none())(lambda _: None)()
    # Otherwise every garbage collection would go through all the tests and modules again.
    gc.freeze()
    # Few of the tests' objects are in cycles, so collecting every 700 new ones is wasted work.
    gc.set_threshold(20_000)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def shell(folder):
    return Shell()


@pytest.fixture
def open_window(folder):
    if ON_WINDOWS:
        pytest.skip("pexpect has no pseudo-terminal on Windows")
    yahtzee.optimal_mean()  # Otherwise each window with a game would start to solve it.
    with ExitStack() as stack:

        def opened(**options):
            window = Window(**({"DICESHELL_STATE": str(folder / "state")} | options))
            stack.callback(window.child.close)
            return window

        yield opened
