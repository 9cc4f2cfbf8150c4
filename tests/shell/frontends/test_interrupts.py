import signal
import time

import pytest

from diceshell.shell.frontends.interrupts import deferred_interrupts


def test_ctrl_c_lets_an_import_finish(folder, monkeypatch):
    (folder / "fragile.py").write_text(
        "import signal\nsignal.raise_signal(signal.SIGINT)\nWHOLE = 1"
    )
    monkeypatch.syspath_prepend(folder)
    with pytest.raises(KeyboardInterrupt), deferred_interrupts():
        import fragile

        while True:
            time.sleep(0.01)
    assert fragile.WHOLE


def test_ctrl_c_is_not_lost_in_a_finaliser():
    class Litter:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt), deferred_interrupts():
        Litter()
        for _ in range(3000):
            time.sleep(0.01)
