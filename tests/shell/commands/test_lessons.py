"""The reasons that the coach gives, the review, and `retry`."""

from dataclasses import replace
from functools import cache
from itertools import combinations, product
from statistics import fmean

import pytest
from helpers import Shell, person

from diceshell import gutsy
from diceshell.common.slow_work import no_progress
from diceshell.gutsy.exact.review import account_of
from diceshell.render.layout import Screen
from diceshell.shell.core.lessons import mistakes_among
from diceshell.shell.core.output import Output
from diceshell.shell.games.gutsy.lessons import where_to_hold
from diceshell.shell.games.scorecard.lessons import lesson_from
from diceshell.yahtzee.boxes import BOXES
from diceshell.yahtzee.card import Card, Position, Score
from diceshell.yahtzee.exact import reasons
from diceshell.yahtzee.exact.review import judge
from diceshell.yahtzee.game import GameInProgress
from diceshell.yahtzee.rolls import Choice
from diceshell.yahtzee.solver.coach import points_to_come
from diceshell.yahtzee.table import Table


def mistakes(shell):
    return shell.json("review")["players"][0]["mistakes"]


def game_with(open_boxes, dice, rerolls, sixes=0):
    """A lone player's game, in which the filled boxes hold nothing but `sixes`."""
    filled = [Score(box, sixes * (box == "sixes"), 0, 0) for box in BOXES if box not in open_boxes]
    game = GameInProgress(Table([("Amy", "human")]), (Card(tuple(filled)),)).after(f"abcde={dice}")
    return game.after("=") if rerolls == 1 else game


def brute_force(position, kept):
    """Throw the other dice in every way, take the best box, and average now and later."""

    @cache
    def best_ending(dice):
        scores = position.scores(dice, "forced")
        endings = [(each.gain, points_to_come("forced", position.after(each))) for each in scores]
        return max(endings, key=sum)

    throws = product(range(1, 7), repeat=5 - len(kept))
    endings = [best_ending(tuple(sorted((*kept, *thrown)))) for thrown in throws]
    return [fmean(part) for part in zip(*endings, strict=True)]


@pytest.mark.parametrize("open_boxes", [("fives", "large-straight", "chance"), ("full-house",)])
@pytest.mark.parametrize("letters", ["a", "cd", "bde"])
def test_the_parts_of_a_cost_agree_with_brute_force(open_boxes, letters):
    game = game_with(open_boxes, "25534", rerolls=1)
    position = game.cards[0].position
    dice = game.rolls.dice
    keeps = {kept for size in range(2, 6) for kept in combinations(dice, size)}
    best = max((brute_force(position, kept) for kept in keeps), key=sum)
    played = brute_force(position, [dice[at] for at in range(5) if "abcde"[at] not in letters])
    mistake = judge(game, Choice(letters=letters))
    parts = reasons.cost_in_parts(mistake)
    assert parts.this_turn == pytest.approx(best[0] - played[0])
    assert parts.later == pytest.approx(best[1] - played[1])
    assert parts.this_turn + parts.later == pytest.approx(mistake.cost)
    assert (parts.later == 0) == (len(open_boxes) == 1)


def test_the_upper_bonus_is_worth_its_chance_times_35():
    # Three sixes are needed, and each die becomes one in three throws with this chance.
    six = 1 - (5 / 6) ** 3
    chance = 10 * six**3 * (1 - six) ** 2 + 5 * six**4 * (1 - six) + six**5
    assert reasons._bonus_worth(Position(("sixes",), 45), "forced") == pytest.approx(35 * chance)


@pytest.mark.parametrize(
    ("open_boxes", "dice", "aim"),
    [
        (("ones", "fours", *BOXES[7:]), "52141", "large-straight"),
        (BOXES, "11666", "sixes"),
        (BOXES, "11235", ""),
    ],
)
def test_a_keep_aims_at_the_box_that_gives_it_its_value(open_boxes, dice, aim):
    game = game_with(open_boxes, dice, rerolls=1, sixes=42)
    best, _ = game.ranked_moves()[0]
    assert reasons.box_aimed_at(game, best) == aim


def test_every_mistakes_parts_add_up(shell):
    shell("yahtzee full")
    for box in BOXES:
        shell(f"keep none; score {box}")
    assert len(mistakes(shell)) > 13
    for each in mistakes(shell):
        assert each["this_turn"] + each["later"] == pytest.approx(each["cost"])


@pytest.mark.parametrize(
    ("line", "kind", "why"),
    [
        (
            "rig 12345; yahtzee full; keep all; keep all; coach on; chance",
            "box",
            "25.0 points less now, and it uses up chance, which costs",
        ),
        (
            "rig 11666; yahtzee full; keep all; keep all; coach on; chance",
            "box",
            "5.0 points less now, and it uses up chance, which costs",
        ),
        (
            "rig 12444; yahtzee full; keep all; keep all; coach on; chance",
            "box",
            "3.0 points more now, but it uses up chance, which costs",
        ),
        ("rig 12346; yahtzee full; keep all; keep all; coach on; sixes", "box", "the upper bonus"),
        ("rig 11666; yahtzee full; coach on; fh", "stop", "this turn on average, and it uses up"),
        ("rig 11666; yahtzee full; coach on; keep 11", "keep", "keep 666 (aiming at sixes) was"),
        ("rig 12345; yahtzee full; coach on; keep 12", "reroll", "and wins back only"),
        ("rig 5; gutsy; coach on; hold", "held", "With 5 at stake at 0 to 0, best play throws on"),
        ("rig 66666; gutsy; t; t; t; coach on; t", "threw", "best play first holds at 21"),
    ],
)
def test_the_coach_says_why_and_the_review_names_the_kind(line, kind, why):
    shell = person()
    shell(line)
    assert why in shell.messages
    assert mistakes(shell)[-1]["kind"] == kind


def test_chance_in_place_of_a_large_straight_gives_up_25_now(shell):
    shell("rig 12345; yahtzee full; keep all; keep all; chance")
    assert mistakes(shell)[-1]["this_turn"] == 25


def test_the_upper_bonus_is_named_only_where_it_counts():
    shell = person()
    shell("rig 12345; yahtzee full; keep all; keep all; coach on; chance")
    assert "upper bonus" not in shell.messages


def test_a_review_gives_luck_the_three_costliest_moves_and_the_habit():
    shell = person()
    shell("rig 12345 22252 66661 33345; yahtzee full Amy; ss; ones; twos; keep 45")
    worst = sorted(mistakes(shell), key=lambda each: -each["cost"])
    heading, *lines, habit, _ = shell("review").splitlines()
    assert f"choices {-sum(each['cost'] for each in worst):+.1f}" in heading
    assert lines[::2] == [
        f"1. Round 3, 66661, 2 rerolls: score twos cost {worst[0]['cost']:.1f} points.",
        f"2. Round 2, 22252, 2 rerolls: score ones cost {worst[1]['cost']:.1f} points.",
        f"3. Round 1, 12345, 2 rerolls: score small-straight cost {worst[2]['cost']:.1f} points.",
    ]
    assert lines[1].endswith("Best was keep 6666 (aiming at yahtzee).")
    cost = worst[0]["cost"] + worst[1]["cost"]
    assert habit.endswith(f"scoring when a reroll was better (2 times, {cost:.1f} points).")
    assert "reroll abc " in shell("review --all")


def test_a_review_points_to_retry_only_if_there_is_a_mistake():
    shell = person()
    shell("rig 12345 66661; yahtzee full; ls")
    assert shell("review").splitlines()[1:] == ["No mistakes."]
    shell("ones")
    assert shell("review").endswith("up again; review --all lists them all.\n")


def test_luck_in_an_unfinished_game_counts_what_is_still_to_come(shell):
    shell("rig 12345 66661; yahtzee full Amy Ben; ls")
    amy, ben = shell.json("review")["players"]
    for player, dice in ((amy, "12345"), (ben, "66661")):
        best = shell.json(f"hint scorecard {dice}")["options"][0]["value"]
        assert player["expected"] == pytest.approx(best)


@pytest.mark.parametrize(
    ("this_turn", "later", "upper_bonus", "why"),
    [
        (0.5, 2.5, 0, "0.5 points less now, and it uses up chance, which costs 2.5 later."),
        (-0.5, 3.5, 0.9, "0.5 points more now, but it uses up chance, which costs 3.5 later."),
        (2.5, 0.5, 0, "2.5 points less now, and it uses up chance, which costs 0.5 later."),
        (3.5, -0.5, 0, "3.5 points less now, and wins back only 0.5 later."),
        (0, 3, 0, "The same points now, but it uses up chance, which costs 3.0 later."),
        (3, 0, 1, "3.0 points less now; the upper bonus accounts for 1.0."),
    ],
)
def test_the_sentence_for_a_cost_of_3(monkeypatch, this_turn, later, upper_bonus, why):
    game = game_with(("large-straight", "chance"), "12345", rerolls=1).after("=")
    mistake = judge(game, Choice("chance"))._replace(cost=3)
    monkeypatch.setattr(
        reasons, "cost_in_parts", lambda _: reasons.Parts(this_turn, later, upper_bonus)
    )
    lesson = lesson_from(mistake)
    assert lesson.why == why
    assert lesson.place.endswith(", 12345, no reroll")
    assert lesson.advice == "score large-straight"


@pytest.mark.parametrize(("own", "rival"), [(0, 0), (41, 49), (50, 60), (70, 30)])
def test_the_sum_to_hold_at_is_the_next_where_a_hint_says_so(own, rival):
    needed = 101 - own
    best = {turn: gutsy.hint(own, rival, turn)[0].action for turn in range(2, needed + 1)}
    holds = [turn for turn in best if best[turn] == "hold"]
    for turn, move in best.items():
        sum_named = holds[0] if move == "hold" else min(each for each in holds if each > turn)
        ending = "holding wins the game" if turn == needed else f" {sum_named}"
        assert where_to_hold(move, own, rival, turn, 101).endswith(ending)


def test_a_review_for_two_fits_the_window(monkeypatch):
    shell = person()
    shell("yahtzee full Amy Ben; ones; ones; twos; twos; threes; threes; fours; fours")
    monkeypatch.setattr(Output, "screen", Screen(200, height=15))
    text = shell("review")
    assert text.count("\n") <= 15
    assert text.count("\n2. ") == 2


def test_in_gutsy_a_rival_who_plays_best_gives_nothing_away():
    shell = person()
    shell("rig 5 66662 4; gutsy; hold")
    cost = mistakes(shell)[0]["cost"]
    start, now = (
        shell.json(f"hint gutsy {at}")["options"][0]["value"] for at in ("0 0 0", "5 24 2")
    )
    assert shell("review").startswith(
        f"PLAYER's chance went from {start:.1%} to {now:.1%}: luck {now - start + cost:+.1%}, "
        f"choices {-cost:+.1%}, the rival's +0.0%."
    )


def test_the_two_chances_in_gutsy_are_the_rest_of_each_other(shell):
    def chances():
        game = shell.state.session.latest_game
        return [account_of(game, seat, no_progress).now for seat in (0, 1)]

    shell("rig 6 6 66; gutsy Amy Ben --goal 20; hold; t; t")
    bens = gutsy.hint(0, 6, 18, goal=20)[0].value
    assert chances() == pytest.approx([1 - bens, bens])
    shell("rig 1 6; t; rig 66; t; t; hold")
    assert chances() == [1, 0]


def test_in_gutsy_a_chance_counts_on_a_hold_that_wins(shell):
    shell("rig 66; gutsy Amy Ben --goal 9; t")
    assert account_of(shell.state.session.game, 0, no_progress).now == 1


def needing_29(shell):
    """Amy has 66644, one reroll and only Chance open, and needs 29 to win."""
    shell("yahtzee full Ben Amy")
    game = shell.state.session.new_game()
    for box in BOXES[:-1]:
        game = game.after("abcde=11223").after(box).after("abcde=11223").after(box)
    game = game.after("abcde=66655").after("chance").after("abcde=66644").after("=")
    session = replace(shell.state.session, game=game)
    shell.context.state = shell.state._replace(session=session)
    return shell


def test_a_hint_leads_with_the_move_that_wins():
    lines = needing_29(person())("hint").splitlines()
    assert "winning" in lines[0]
    assert lines[1] == "Best: keep 666, whose chance to win is 12.5%"
    shell = needing_29(Shell())
    assert shell("hint --all").endswith("Best: score chance\n")
    assert "hint --win" in shell.messages


@pytest.mark.slow
def test_the_move_that_wins_is_never_called_a_mistake():
    shell = needing_29(person())
    shell("coach on")
    shell("keep 666")
    assert shell.messages == ""
    last = shell.json("review")["players"][1]["mistakes"][-1]
    assert last["round"] == 13
    assert last["best_to_win"]
    assert last["cost"] == pytest.approx(1)
    assert "Well played: 1 move gave up 1.0 points to win." in shell("review")
    lessons = shell.state.session.lessons(lambda done, total: None)["Amy"]
    assert lessons[-1] not in mistakes_among(lessons)


def test_nothing_is_said_of_winning_where_the_best_for_the_mean_wins_too():
    shell = needing_29(person())
    shell("rig 66; keep 666; coach on")
    assert "winning" not in shell("hint")
    assert reasons.moves_to_win(shell.state.session.game) == ()


def test_another_mistake_there_is_told_the_move_that_wins():
    shell = needing_29(person())
    shell("coach on; keep 44")
    assert "To win, though, keep 666 is best, with a chance of 12.5%." in shell.messages


def test_retry_judges_each_move_and_changes_nothing(shell):
    shell("rig 22252 66661 33345 5; yahtzee full Amy; ones; twos")
    worst = max(each["cost"] for each in mistakes(shell))
    before = shell.state
    text = shell("retry", "", "ones", "reroll", "6", "card", "twos", "keep 2222")
    assert shell.messages.count("error:") == 4
    assert "Position 1 of 2, for AMY. Round 2, 66661, 2 rerolls." in text
    assert "(24)" in text
    assert f"That costs {worst:.1f} points." in text
    assert "Best is keep 6666" in text
    assert "Right: that costs nothing." in text
    assert text.endswith("1 of 2 right.\n")
    assert shell.state is before


def test_retry_needs_a_mistake(shell):
    shell("rig 12345; yahtzee full; ls")
    assert shell("retry") == "This game has no mistakes to retry.\n"


def test_retry_with_a_name_sets_up_only_that_persons_positions(shell):
    shell("rig 22252 66661 33345; yahtzee full Amy Ben; ones; ones")
    assert "Position 1 of 1, for BEN. Round 1, 66661" in shell("retry ben", "keep 6666")


def test_retry_takes_a_finished_game_from_the_table(shell):
    shell("rig 2 66; gutsy Amy Ben --goal 12; hold; throw; hold")
    assert shell("retry", "throw").endswith("1 of 1 right.\n")
