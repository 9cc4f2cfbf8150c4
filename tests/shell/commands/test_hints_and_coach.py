"""What a person is told about their moves, and how they start a game."""

from collections import Counter
from functools import cache
from itertools import product

import pytest
from helpers import Shell, person
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from diceshell import gutsy, yahtzee
from diceshell.render.advice import in_ranks, percent
from diceshell.shell.frontends.completion import ShellCompleter
from diceshell.shell.games.gutsy.session import GutsySession
from diceshell.shell.games.scorecard.session import ScorecardSession
from diceshell.yahtzee.card import Position
from diceshell.yahtzee.exact.final_scores import box_chances
from diceshell.yahtzee.hands import kept_dice
from diceshell.yahtzee.solver.coach import rank_moves


@pytest.mark.slow
def test_a_hint_leads_with_the_move_as_it_is_typed():
    best, *others, why = person()("hint scorecard 11666 --joker free").splitlines()
    assert best == "Best: keep 666, for a final score of 265.1 on average"
    assert len(others) == 4 and others[0].split()[:3] == ["keep", "1666", "costs"]
    assert why.startswith("Ends most often in sixes ")


@pytest.mark.parametrize("start", ["yahtzee full", "yahtzee", "rig 2; gutsy"])
def test_all_gives_a_table_of_every_move(shell, start):
    shell(start)
    heading, *rows = shell("hint --all").splitlines()
    assert heading.startswith("Move ")
    for row, option in zip(rows, shell.json("hint")["options"], strict=False):
        assert row.startswith(option["action"])
        assert f"{option['value']:.4f}" in row


@pytest.mark.parametrize(
    ("position", "lines"),
    [
        ("0 0 20", ["Best: throw, which wins 61.9% of games", "costs 0.1%", "holds at 21."]),
        ("0 0 23", ["Best: hold", "  throw  costs", "first holds at 21."]),
        ("80 90 5", ["Best: throw", "  hold  costs", "for the win, which takes 21."]),
        ("99 0 900", ["Best: hold, which wins 100.0%", "  throw  costs", "Holding wins the game."]),
    ],
)
def test_a_gutsy_hint_names_the_sum_to_hold_at(position, lines):
    printed = person()(f"hint gutsy {position}").splitlines()
    assert all(part in line for part, line in zip(lines, printed, strict=True))


def test_a_chance_is_never_rounded_to_a_certainty():
    assert [percent(chance) for chance in (0, 1e-6, 0.25, 0.99999, 1)] == [
        "0.0%", "under 0.1%", "25.0%", "over 99.9%", "100.0%",
    ]  # fmt: skip


def test_the_boxes_that_a_keep_ends_in_agree_with_following_the_coach():
    position = Position(("fours", "full-house", "large-straight", "chance"), 50)

    @cache
    def endings(dice, rerolls):
        move = rank_moves("optimal", "forced", position, dice, rerolls)[0][0]
        if move.box:
            return {(move.box, position.score(move.box, dice).points > 0): 1}
        chances = Counter()
        for thrown in product(range(1, 7), repeat=len(move.letters)):
            roll = tuple(sorted((*kept_dice(dice, move.letters), *thrown)))
            for box, chance in endings(roll, rerolls - 1).items():
                chances[box] += chance / 6 ** len(thrown)
        return chances

    found = box_chances(position, (6, 4, 1, 4, 2), 2, "forced")
    assert {box: p for box, p in found.items() if p} == pytest.approx(endings((1, 2, 4, 4, 6), 2))


def test_a_box_that_is_given_up_is_not_counted_as_made():
    why = person()("hint scorecard 12346 --open ls --rerolls 1").splitlines()[-1]
    assert why == "Ends most often in a 0 in large-straight 83.3% or large-straight 16.7%."


@pytest.mark.parametrize(
    ("start", "line", "message"),
    [
        ("rig 2; gutsy", "hlod", "did you mean hold"),
        ("rig 2; gutsy", "hint all", "did you mean --all"),
        ("yahtzee full", "hold 666", "keep 666"),
        ("", "yahtzee --vs greedy", "yahtzee full --vs greedy"),
    ],
)
def test_a_near_miss_names_what_was_meant(start, line, message):
    someone = person()
    someone(start)
    someone.refuses(line, message)


@pytest.mark.parametrize(
    ("line", "meant"),
    [("gutsy Mum and Dad", "gutsy Mum Dad"), ("gutsy Amy –vs pace", "gutsy Amy --vs pace")],
)
def test_a_joining_word_as_a_name_is_refused(line, meant):
    someone = person()
    someone.refuses(line, f"did you mean {meant}\\?$")


def test_tab_and_a_typo_offer_the_richest_box_first():
    """The order must not depend on whether the game is solved, or a transcript's would vary."""
    yahtzee.optimal_mean()
    someone = person()
    someone("rig 66612; yahtzee full; keep all; keep all")
    found = ShellCompleter(someone.context).get_completions(Document(""), CompleteEvent())
    assert [box.text for box in found][:3] == ["three-of-a-kind", "chance", "sixes"]
    someone("rig 12346; chance")
    someone.refuses("straight", "did you mean small-straight")
    someone.refuses("stright", "did you mean small-straight")
    someone.refuses("recrd", "did you mean record")


@pytest.mark.parametrize(
    ("start", "best", "worse", "better"),
    [
        ("rig 11666; yahtzee full", "keep 666", "chance", "keep 666 (aiming at sixes)"),
        ("rig 23456; yahtzee full", "ls", "keep 2", "score large-straight"),
        ("rig 11623; yahtzee", "cde", "keep 6", "keep 11"),
        ("rig 6622; gutsy; t", "throw", "hold", "throw"),
    ],
)
def test_the_coach_is_silent_on_a_best_move_and_undo_tries_again(shell, start, best, worse, better):
    shell(f"coach on; {start}")
    shell(worse)
    comment = shell.messages.splitlines()[0]
    assert comment.startswith("Coach: that cost") and comment.endswith(f"; {better} was better.")
    shell("undo")
    shell(best)
    assert shell.messages == ""
    shell("undo; coach off")
    shell(worse)
    assert shell.messages == ""


def test_the_coach_agrees_with_the_review_and_is_no_part_of_a_save(shell, folder):
    shell("rig 11666; yahtzee full; save off; coach on; save on; ones")
    comment = shell.messages
    (mistake,) = shell.json("review")["players"][0]["mistakes"]
    assert f"cost {mistake['cost']:.1f} points" in comment
    assert (folder / "on").read_bytes() == (folder / "off").read_bytes()
    shell.refuses("ones", "already filled")


@pytest.mark.parametrize("make_shell", [Shell, person])
def test_the_gutsy_coach_gives_the_difference_between_the_two_chances(make_shell):
    shell = make_shell()
    shell("coach on; rig 6622; gutsy; t")
    throw, hold = (option["value"] for option in shell.json("hint")["options"])
    shell("hold")
    assert shell.messages.startswith(f"Coach: that cost {throw - hold:.1%}")


@pytest.mark.parametrize(("before", "rerolls"), [("", 2), ("keep all", 1)])
def test_the_one_hand_coach_counts_the_rerolls_left(shell, before, rerolls):
    values = dict(yahtzee.hand_hint((1, 1, 1, 4, 5), rerolls=rerolls).options)
    cost = max(values.values()) - values["reroll abcde"]
    shell(f"coach on; rig 11145; yahtzee; {before}")
    shell("keep none")
    assert shell.messages.startswith(f"Coach: that cost {in_ranks(cost)};")


def test_the_coach_judges_only_the_box_of_a_turn_on_one_line(shell):
    shell("coach on; set dice manual; yahtzee full", "44441 fours", "12345")
    assert "Coach:" not in shell.messages


@pytest.mark.parametrize(
    ("line", "players"),
    [
        ("yahtzee full --vs greedy", {"Player": "human", "Computer": "greedy"}),
        ("yahtzee full Computer --vs Greedy", {"Computer": "human", "Computer 2": "greedy"}),
        ("gutsy Mum Dad", {"Mum": "human", "Dad": "human"}),
        ("gutsy Hold Dad", {"Hold": "human", "Dad": "human"}),
        ("gutsy hold 20", {"Player": "human", "Computer": "hold20"}),
        ("gutsy Amy --vs 5 --vs pace", {"Amy": "human", "Computer": "5", "Computer 2": "pace"}),
    ],
)
def test_one_line_starts_a_game(shell, line, players):
    shell(f"rig 2; {line}")
    assert dict(shell.state.session.players) == players and shell.state.session.game


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("yahtzee full Amy optimal", "yahtzee full Amy --vs optimal"),
        ("gutsy Amy vs 25", "gutsy Amy --vs 25"),
    ],
)
def test_a_strategy_typed_as_a_name_is_refused(shell, line, meant):
    shell.refuses(line, rf"did you mean {meant}\?$")


@pytest.mark.slow
def test_the_opponents_are_as_strong_as_help_says():
    for word, strength in list(GutsySession.opponents.items())[:-1]:
        chance = gutsy.compare([word, "optimal"]).wins[0][1]
        assert f" {chance:.0%} " in strength or f" {chance:.1%} " in strength
    means = {word: int(text.split()[-1]) for word, text in ScorecardSession.opponents.items()}
    assert means.pop("optimal") == round(yahtzee.optimal_mean())
    for word, mean in means.items():
        (record,) = yahtzee.simulate(yahtzee.Table({"A": word}), 60_000, seed=0).players
        # Rounding may add 0.5, and three standard errors of so many games are 0.7.
        assert mean == pytest.approx(record.mean, abs=0.5 + 0.7)


def test_the_mean_turn_of_each_risk_factor(shell):
    risks = shell.json("odds turn 10..30")["risks"]
    assert [row["risk"] for row in risks] == [*range(10, 31)]
    assert risks[10] == {"risk": 20, "mean": pytest.approx(8.141795)}
    assert shell("odds turn 30..10").endswith("Best mean turn: 8.1418, at 20 and 21.\n")
    shell.refuses("odds turn 10..", "risk factor must be")
