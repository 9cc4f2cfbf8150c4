"""A signal to end never strikes inside the prompt's event loop, or into the tidying up."""

import signal

import pytest

from diceshell.common import ending


@pytest.fixture(autouse=True)
def alarms(monkeypatch):
    alarms = []
    monkeypatch.setattr(ending, "_status", None)
    monkeypatch.setattr(signal, "alarm", alarms.append, raising=False)
    return alarms


def test_the_ending_waits_for_the_block():
    events = []
    with pytest.raises(SystemExit) as ended, ending.ending_put_off(lambda: events.append("woken")):
        ending._on_signal(15, None)
        events.append("finished")
    assert (events, ended.value.code) == (["woken", "finished"], 143)


def test_only_the_first_signal_interrupts():
    with pytest.raises(SystemExit):
        ending._on_signal(1, None)
    ending._on_signal(1, None)
    assert ending.is_ending()
