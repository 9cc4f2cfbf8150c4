"""Each thing that the handler does is shown to be needed by a test that fails without it."""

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


def test_only_the_first_press_counts_and_none_in_an_uninterrupted_step():
    steps = []
    with pytest.raises(KeyboardInterrupt), interruptible():
        with uninterrupted():
            signal.raise_signal(signal.SIGINT)
            steps.append("wrote")
        try:
            signal.raise_signal(signal.SIGINT)
        finally:
            signal.raise_signal(signal.SIGINT)
            steps.append("cleaned up")
    assert steps == ["wrote", "cleaned up"]
