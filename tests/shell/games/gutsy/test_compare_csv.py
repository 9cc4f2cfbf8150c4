import csv

import pytest

from diceshell import gutsy


def test_a_row_for_each_strategy_in_the_order_given(shell, folder):
    assert shell("compare 25 20 hold25 --csv c.csv") == shell("compare 25 20 hold25")
    heading, *rows = csv.reader((folder / "c.csv").read_text().splitlines())
    assert heading == ["strategy", "win", "vs_25", "vs_20", "vs_hold25"]
    assert [row[0] for row in rows] == ["25", "20", "hold25"]
    chances = [tuple(map(float, row[1:])) for row in rows]
    assert chances[0] == pytest.approx((0.4917, 0.5, 0.5118, 0.4716), abs=1e-4)
    exact = gutsy.compare([25, 20, "hold25"])
    assert tuple(row[1:] for row in chances) == exact.wins
    assert chances[2][0] == exact.ranking[0].win


def test_a_file_is_replaced_only_with_force_and_by_a_whole_answer(shell, folder):
    (folder / "c.csv").write_text("mine")
    shell.refuses("compare 20 25 --csv c.csv", "exists; add --force")
    shell.refuses("compare 20 human --csv c.csv --force", "human")
    assert [path.read_text() for path in folder.iterdir()] == ["mine"]
    assert shell.json("compare 18..20 --csv c.csv --force")["strategies"] == ["18", "19", "20"]
    assert shell.messages == "Wrote 3 strategies to c.csv.\n"
    assert (folder / "c.csv").read_text().startswith("strategy,win,vs_18,")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--csv missing/c.csv", "cannot write"),
        ("--csv .", "not an ordinary file"),
        ("--csv c.csv --plot c.pdf", "ends in .png"),
        ("--csv c.png --plot ./c.png --force", "the same file"),
    ],
)
def test_a_bad_file_is_refused_before_the_work(shell, folder, monkeypatch, options, message):
    monkeypatch.delattr(gutsy, "compare")
    shell.refuses(f"compare 20 25 {options}", message)
    assert list(folder.iterdir()) == []
