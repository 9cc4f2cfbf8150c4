"""A missing, damaged or unwritable cache only costs time."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from diceshell.common import cache
from diceshell.common.slow_work import no_progress
from diceshell.yahtzee.solver import for_mean

TABLE = np.arange(for_mean.STATES, dtype=float)


@pytest.fixture
def solves(tmp_path, monkeypatch):
    """Use an empty cache and an instant solver; the list tells how often it ran."""
    calls = []
    monkeypatch.setenv("DICESHELL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(for_mean, "solve", lambda joker, progress: calls.append(joker) or TABLE)
    return calls


def load(joker="forced"):
    assert np.array_equal(for_mean._fetch_or_solve(joker, no_progress), TABLE)


def test_each_rule_is_solved_once(solves):
    for joker in ("forced", "free", "forced", "free"):
        load(joker)
    assert solves == ["forced", "free"]


@pytest.mark.parametrize(
    "damage",
    [lambda d: b"", lambda d: d[:-8], lambda d: d + b"x", lambda d: d[:5000] + b"\xff" + d[5001:]],
)
def test_a_damaged_table_is_solved_again_and_replaced(solves, damage):
    load()
    (path,) = cache.cache_folder().iterdir()
    path.write_bytes(damage(path.read_bytes()))
    load()
    load()
    assert len(solves) == 2


def test_one_rule_is_not_taken_for_the_other(solves):
    load()
    (path,) = cache.cache_folder().iterdir()
    path.rename(path.with_name(path.name.replace("forced", "free")))
    load("free")
    assert solves == ["forced", "free"]


def test_an_unwritable_cache(solves):
    cache.cache_folder().write_text("a file in the folder's place")
    load()
    load()
    assert len(solves) == 2


def test_several_solving_at_once_leave_one_whole_table(solves):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(load, ["forced"] * 8))
    solves.clear()
    load()
    assert (solves, len(list(cache.cache_folder().iterdir()))) == ([], 1)


def test_an_interrupted_solve_stores_nothing(tmp_path, monkeypatch):
    def interrupt(done, total):
        raise KeyboardInterrupt

    monkeypatch.setenv("DICESHELL_CACHE", str(tmp_path))
    with pytest.raises(KeyboardInterrupt):
        for_mean._fetch_or_solve("forced", interrupt)
    assert list(tmp_path.iterdir()) == []
