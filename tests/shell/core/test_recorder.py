"""Whatever is recorded must replay green."""

import pytest
from helpers import DATA, MOVES, OPENINGS, Shell, run_cli, windows_only
from hypothesis import given, settings
from hypothesis import strategies as st

from diceshell.shell.core import recorder
from diceshell.transcript.replay import replay_file


def replayed_text(folder):
    result = replay_file(folder / "t.txt")
    assert result.outcome == "passed", result.report
    return (folder / "t.txt").read_text("utf-8")


@pytest.mark.slow
@settings(max_examples=15)
@given(st.integers(0, 2**64 - 1), OPENINGS, st.lists(MOVES, min_size=5, max_size=25))
def test_any_recording_replays_green(folder, seed, opening, lines):
    shell = Shell(seed)
    shell("record t.txt --force")
    for line in (opening, *lines):
        shell.attempt(line, "x", "ace")
    shell("record off")
    assert f"dice> seed {seed}\n" in replayed_text(folder)


@pytest.mark.slow
def test_files_that_were_read_are_copied(shell, folder):
    (folder / "sub").mkdir()
    (folder / "out").mkdir()
    (folder / "sub" / "a.dice").write_text("addplayer Amy\n20\n")
    (folder / "old.json").write_text("old")
    (folder / "bad.log").write_bytes((DATA / "logs" / "gutsy-wrong-throws.log").read_bytes())
    shell("record t.txt; source sub/a.dice; save out/s.json; load out/s.json; odds turn 5")
    for line in ("save old.json", "check bad.log", "load missing", "'unclosed", "history"):
        shell.attempt(line)
    shell("record off")
    assert "left out" not in replayed_text(folder)
    copies = sorted(path.name for path in (folder / "t.files").rglob("*.*"))
    assert copies == ["a.dice", "bad.log", "old.json"]


def test_what_cannot_replay_becomes_a_comment_and_the_state_is_carried_over(shell, folder):
    (folder / "a.dice").write_text("addplayer Amy 20\n")
    shell(f"record t.txt; source {folder}/a.dice")
    assert "warning" in shell.messages
    with pytest.raises(KeyboardInterrupt):
        shell("play yahtzee", "ab", KeyboardInterrupt())
    shell("reroll c; run; new gutsy; source a.dice")
    (folder / "a.dice").write_text("addplayer Benedict 25\n")
    shell("source a.dice; run; record off")
    assert replayed_text(folder).count("left out") == 3


def test_output_too_long_for_a_transcript_is_left_out(shell, folder, monkeypatch):
    monkeypatch.setattr(recorder, "_ROOM", 5000)
    shell("record t.txt; addplayer Amy 20; run 50; stats; record off")
    assert "Final Statistics for 50 Games" in replayed_text(folder)


def test_output_that_looks_like_a_prompt_stays_output(shell, folder):
    shell("record t.txt; set style classic; addplayer 'dice> quit' 20; run; record off")
    assert "[..]ice> quit’s turn" in replayed_text(folder)


@pytest.mark.slow
def test_the_flag_records_a_script_up_to_its_failure(folder):
    script = b"# A lesson\nyahtzee full\nnew gutsy\nplay gutsy --show final\n1\n2\nAmy\n20\noops\n"
    assert run_cli("--seed", 5, "--record", "t.txt", stdin=script).returncode == 1
    text = replayed_text(folder)
    assert "dice> seed 5\n" in text
    assert "(y/n) y\n" in text
    assert run_cli("--record", "t.txt", "-c", "seed").returncode == 2


def test_a_wildcard_is_recorded_as_the_files_that_it_fitted(shell, folder):
    log = (DATA / "examples" / "yahtzee-1.out").read_bytes()
    shell("record t.txt")
    for name in ("b.log", "a 1.log"):
        (folder / name).write_bytes(log)
        shell("check '*.log' # all")
    shell("record off")
    text = replayed_text(folder)
    assert "dice> check b.log # all\n" in text
    assert 'dice> check "a 1.log" b.log # all\n' in text


@windows_only("elsewhere a backslash is part of a name")
def test_a_path_is_recorded_as_every_system_writes_it(shell, folder):
    (folder / "sub").mkdir()
    (folder / "sub" / "a.dice").write_text("addplayer Amy 20\n")
    shell(r'record t.txt; source sub\a.dice; save "sub\my game.json"; save')
    shell.attempt(r"load sub\missing.json")
    shell("record off")
    text = replayed_text(folder)
    assert "dice> source sub/a.dice\n" in text
    assert 'dice> save "sub/my game.json"\nSaved sub/my game.json.\n' in text
    assert "\\" not in text
    assert "left out" not in text


@windows_only("elsewhere a backslash is part of a name")
def test_a_script_with_a_backslash_is_left_out_of_a_recording(shell, folder):
    (folder / "sub").mkdir()
    (folder / "sub" / "b.dice").write_text("addplayer Amy 20\n")
    (folder / "a.dice").write_text(r"source sub\b.dice")
    shell("record t.txt; source a.dice; players; record off")
    assert "dice> # source a.dice (left out: its script names" in replayed_text(folder)


@pytest.mark.parametrize("name", ["lesson.md", "lesson.MARKDOWN"])
def test_a_recording_in_markdown_replays(shell, folder, name):
    shell(f"record {name}; addplayer Amy 20; record off")
    assert (folder / name).read_text().endswith("Added Amy (20) in seat 1.\n```\n")
    result = replay_file(folder / name)
    assert (result.outcome, result.warnings) == ("passed", ())


def test_record_off_at_a_question_keeps_the_game_and_says_so(shell, folder):
    for line in ("record t.txt", "set dice manual"):
        shell(line)
    shell.attempt("gutsy Amy Ben", "bank 20", "record off")
    assert "it was not finished" in shell.messages
    assert "load recorded-state" in (folder / "t.txt").read_text()
    assert replay_file(folder / "t.txt").outcome == "passed"
