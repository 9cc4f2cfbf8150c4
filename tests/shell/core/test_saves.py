import json
from functools import partial, reduce
from operator import getitem

import pytest
from helpers import DATA, MOVES, OPENINGS, Shell
from hypothesis import given, settings
from hypothesis import strategies as st

from diceshell import DiceError
from diceshell.common import limits
from diceshell.shell.core import saves
from diceshell.shell.games import GAMES

encode = partial(saves.encode, games={game.name: game for game in GAMES})
decode = partial(saves.decode, games={game.name: game for game in GAMES})
SAVES = sorted((DATA / "saves").glob("*.json"), key=lambda path: (path.stem[-1], path.stem))


@pytest.mark.slow
@settings(max_examples=150)
@given(OPENINGS, st.lists(MOVES, max_size=12), st.lists(MOVES, max_size=8))
def test_saving_and_loading_at_any_point_changes_no_later_output(folder, opening, before, after):
    original, loaded = Shell(1), Shell(2)
    for line in (opening, *before):
        original.attempt(line)
    original("save s.json --force")
    loaded("load s.json")
    assert loaded.state == original.state
    assert [loaded.attempt(line) for line in after] == [original.attempt(line) for line in after]


def test_a_game_left_waiting_for_real_dice_is_saved_and_resumed(shell):
    with pytest.raises(KeyboardInterrupt):
        shell("set dice manual; new gutsy --goal 9; addplayer Bot 9; run", "4", KeyboardInterrupt())
    shell("save s.json; new gutsy; load s.json")
    assert "BOT's turn: 4 5 =9" in shell("run", "5")


@pytest.mark.parametrize("path", SAVES, ids=lambda path: path.stem)
def test_every_format_still_opens_and_plays_on(shell, path):
    """The saves are never rewritten: they stand for those that users have."""
    commands, _, expected = path.with_suffix(".next").read_text("utf-8").partition("\n")
    assert shell(f'load "{path}"; {commands}') == expected


def changed(path, place, value):
    document = json.loads(path.read_text("utf-8"))
    reduce(getitem, place[:-1], document)[place[-1]] = value
    return json.dumps(document)


@pytest.mark.parametrize(
    ("save", "place", "value", "message"),
    [
        (0, ["format"], 4, "newer format 4"),
        (0, ["dice", "seed"], -1, "dice.seed"),
        (0, ["dice", "games"], 0, "number|games"),
        (0, ["dice", "games"], -1, "dice.games"),
        (0, ["dice", "hands"], -1, "dice.hands"),
        (0, ["format"], 0, "format"),
        (0, ["table", "pending"], -1, "table.pending"),
        (0, ["table", "assisted"], [-1], "table.assisted"),
        (0, ["table", "assisted"], [2], "table.assisted"),
        (0, ["table", "typed_at"], -1, "table.typed_at"),
        (0, ["table", "undo", "number"], 0, "undo.number"),
        (0, ["dice", "rigged"], "617", "dice.rigged"),
        (0, ["settings", "style"], "bold", "standard or classic"),
        (0, ["table", "players", 1, "name"], "AMY", "already"),
        (0, ["table", "statistics", "wins"], [9, 9], "wins"),
        (0, ["table", "statistics", "faces", 0], 999, "faces"),
        (0, ["table", "current"], "hold", "legal move"),
        (0, ["table", "undo", "marks", 0, "moves"], 999, "choices"),
        (0, ["hand", "moves"], "ab=12", "legal roll"),
        (1, ["table", "current"], "abcde=11111 ones abcde=11111 ones abcde=11111 ones", "filled"),
        (1, ["table", "statistics", "players", 0, "boxes", 0], 99, "boxes"),
        (1, ["table", "statistics", "players", 0, "wins"], "1/0", "fraction"),
    ],
)
def test_an_inconsistent_file_is_refused_with_the_cause(shell, folder, save, place, value, message):
    (folder / "s.json").write_text(changed(SAVES[save], place, value))
    shell("addplayer Kept 20")
    shell.refuses("load s.json", message)


@pytest.mark.parametrize(
    "text", ["", "[]", "null", "{", "[" * 10**5, '{"format": ' + "9" * 5000 + "}"], ids=len
)
def test_a_damaged_file_is_refused(text):
    with pytest.raises(DiceError):
        decode(text)


def places(value, path=()):
    members = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value)
        if isinstance(value, list)
        else ()
    )
    for key, member in members:
        yield (*path, key)
        yield from places(member, (*path, key))


@pytest.mark.slow
@pytest.mark.parametrize("path", SAVES, ids=lambda path: path.stem)
def test_any_wrong_value_is_refused_or_leaves_a_state_that_works(path):
    for place in places(json.loads(path.read_text("utf-8"))):
        for value in (None, 0, "", [], 1.5):
            shell = Shell()
            try:
                shell.context.state = decode(changed(path, place, value))
            except DiceError:
                continue
            assert decode(encode(shell.state).decode()) == shell.state
            for line in ("stats", "undo", "undo", "undo", "hold", "score chance", "card", "run"):
                shell.attempt(line)


@pytest.mark.slow
def test_the_longest_game_is_saved_loaded_and_undone(shell, folder):
    shell("addplayer Amy human; rig 2; run; throw; save s.json")
    document = json.loads((folder / "s.json").read_text())
    moves = " ".join(["2", "1"] * 49_999 + ["2"])
    document["table"]["current"] = document["table"]["undo"]["current"] = moves
    document["table"]["undo"]["marks"] = [{"moves": n, "rigged": ""} for n in range(1, 10**5, 2)]
    (folder / "s.json").write_text(json.dumps(document))
    shell("load s.json; undo; undo; save s.json --force")
    assert len(shell.state.session.game.moves) == 99_997


def test_save_alone_never_replaces_what_another_shell_has_saved(shell):
    other = Shell()
    shell("addplayer A 20; run 10; save club.json; save")
    other("load club.json; run 5000; save")
    shell.refuses("save", "club.json has changed .* save --force")
    other("load club.json")
    assert other.json("stats")["games"] == 5010
    shell("save --force; save")
    other("load club.json")
    assert other.json("stats")["games"] == 10


@pytest.mark.parametrize(
    ("play", "games"), [("addplayer Amy 20; run 3", 3), ("rig 4; gutsy 20", 1)]
)
def test_the_dice_must_have_started_every_game(shell, folder, play, games):
    shell(f"{play}; save s.json")
    path = folder / "s.json"
    assert decode(changed(path, ["dice", "games"], games)) == shell.state
    with pytest.raises(DiceError, match="more games than the dice"):
        decode(changed(path, ["dice", "games"], games - 1))


def test_a_line_of_real_dice_starts_at_one_of_the_moves(shell, folder):
    shell("rig 45; gutsy 20; throw; save s.json")
    path = folder / "s.json"
    for start in (0, 1):
        assert decode(changed(path, ["table", "typed_at"], start)).session.typed.start == start
    with pytest.raises(DiceError, match="typed_at"):
        decode(changed(path, ["table", "typed_at"], 2))


def test_a_save_may_be_just_as_large_as_the_limit(shell, monkeypatch):
    size = len(encode(shell.state))
    monkeypatch.setattr(limits, "MAX_SAVE", size)
    assert decode(encode(shell.state).decode()) == shell.state
    monkeypatch.setattr(limits, "MAX_SAVE", size - 1)
    with pytest.raises(DiceError, match="over the limit of 0 MiB"):
        encode(shell.state)


def test_a_game_may_have_just_as_many_moves_as_the_limit(shell, monkeypatch):
    shell("rig 45; gutsy 20; throw")
    monkeypatch.setattr(limits, "MAX_SAVED_MOVES", 2)
    text = encode(shell.state).decode()
    assert decode(text) == shell.state
    monkeypatch.setattr(limits, "MAX_SAVED_MOVES", 1)
    with pytest.raises(DiceError, match="at most 1 moves"):
        encode(shell.state)
    with pytest.raises(DiceError, match="more than 1 moves"):
        decode(text)
