"""Each thing that the handler does is shown to be needed by a test that fails without it."""

import os
import signal
import sys
import time

import pytest

from diceshell.common.interrupts import install_handler, interruptible, uninterrupted


@pytest.fixture(autouse=True)
def handler(monkeypatch):
    monkeypatch.setattr(sys, "unraisablehook", sys.unraisablehook)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    install_handler()
    yield
    signal.signal(signal.SIGINT, before)


def wait():
    for _ in range(3000):
        time.sleep(0.01)


def test_ctrl_c_lets_an_import_finish(folder, monkeypatch):
    code = "import signal\nsignal.raise_signal(signal.SIGINT)\nWHOLE = 1"
    (folder / "fragile.py").write_text(code)
    monkeypatch.syspath_prepend(folder)
    with pytest.raises(KeyboardInterrupt), interruptible():
        import fragile

        wait()
    assert fragile.WHOLE


def test_ctrl_c_is_not_lost_in_a_finaliser():
    class Litter:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt), interruptible():
        Litter()
        wait()


def test_only_the_first_press_counts():
    steps = []
    with pytest.raises(KeyboardInterrupt), interruptible():
        try:
            signal.raise_signal(signal.SIGINT)
        finally:
            signal.raise_signal(signal.SIGINT)
            with uninterrupted():
                signal.raise_signal(signal.SIGINT)
            steps.append("cleaned up")
    with interruptible(), uninterrupted():
        steps.append("ran the next command")
    assert steps == ["cleaned up", "ran the next command"]


def test_ctrl_c_waits_for_the_end_of_the_outermost_uninterrupted_step():
    steps = []
    with pytest.raises(KeyboardInterrupt), interruptible():
        with uninterrupted():
            signal.raise_signal(signal.SIGINT)
            with uninterrupted():
                steps.append("wrote")
            steps.append("noted")
        steps.append("ran on")
    assert steps == ["wrote", "noted"]


def test_ctrl_c_while_a_save_is_put_in_place_stops_the_script_after_it(folder, shell, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt), interruptible():
        shell("seed 5; save a.json; seed 6")
    assert (shell.state.dice.seed, shell.messages) == (5, "Seed 5.\nSaved a.json.\n")
    assert shell("seed 7; load a.json; seed") == "5\n"
