import csv
from contextlib import closing

import pytest
from helpers import Shell

from diceshell.shell.tables import automatic


def rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("players", "games"),
    [
        ("addplayer =1+1 20; addplayer 'Zoë, \"Z\"' pace", 2500),
        ("new scorecard; addplayer =1+1 greedy; addplayer 'Zoë, \"Z\"' greedy", 20),
    ],
)
def test_csv_is_the_same_at_any_speed_and_names_stay_text(folder, players, games):
    for name, show in (("plain", "games"), ("bulk", "none")):
        Shell()(f"{players}; run 2; run {games} --show {show} --csv {name}")
    assert (folder / "plain").read_bytes() == (folder / "bulk").read_bytes()
    heading, *body = rows(folder / "bulk")
    assert heading[:2] == ["game", "winner"]
    assert [int(row[0]) for row in body] == [*range(3, games + 3)]
    assert {row[1] for row in body} == {"'=1+1", 'Zoë, "Z"'}


def test_an_interrupted_run_keeps_its_games_and_their_rows(shell, folder, monkeypatch):
    def three_games(*arguments, games=automatic._play):
        with closing(games(*arguments)) as results:
            yield from (next(results) for _ in range(3))
        raise KeyboardInterrupt

    shell("addplayer Amy 20")
    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt, match="after 3 games"):
        patched.setattr(automatic, "_play", three_games)
        shell("run 10 --csv f")
    assert len(rows(folder / "f")) == 4
    assert shell("run 7 --show final") == Shell()("addplayer Amy 20; run 10 --show final")


def test_a_row_written_just_before_ctrl_c_is_not_kept_without_its_game(shell, folder, monkeypatch):
    def checkpoint(finished, *rest, real=automatic._Checkpoint):
        if finished.statistics.games == 3:
            raise KeyboardInterrupt
        return real(finished, *rest)

    monkeypatch.setattr(automatic, "_Checkpoint", checkpoint)
    with pytest.raises(KeyboardInterrupt, match="after 2 games"):
        shell("addplayer Amy 20; run 10 --csv f")
    assert [row[0] for row in rows(folder / "f")] == ["game", "1", "2"]


def test_an_interrupted_run_goes_beside_an_older_file(shell, folder, monkeypatch):
    def one_game(*arguments, games=automatic._play):
        with closing(games(*arguments)) as results:
            yield next(results)
        raise KeyboardInterrupt

    shell("addplayer Amy 20; run 5 --csv g.csv")
    monkeypatch.setattr(automatic, "_play", one_game)
    with pytest.raises(KeyboardInterrupt):
        shell("run 10 --csv g.csv --force")
    assert [len(rows(folder / name)) for name in ("g.csv", "g-unfinished.csv")] == [6, 2]
    assert shell.messages == "Wrote 1 game to g-unfinished.csv, and left g.csv alone.\n"
