import pytest

from diceshell.checker.judging.by_transcript.comparing import COMPARISONS, printed_lines


def passes(expected, output):
    """Return the initials of the ways of matching under which the output passes."""
    printed = printed_lines(output)
    return "".join(
        name[0] for name, fits in COMPARISONS.items() if fits(expected.split("\n"), printed)
    )


@pytest.mark.parametrize(
    ("expected", "output", "ways"),
    [
        ("Rolled 6.", "Rolled 6.  ", "wen"),
        ("Rolled 6.", "\x1b[1mRolled\x1b[0m 6.", "wen"),
        ("Rolled 6. Total 12.", "ROLLED: 6\n  total=12!", "wn"),
        ("Die\t4", "Die     4", "wen"),
        ("骰子    4", "骰子\t4", "wen"),
        ("[..]\t4", "Second die\t4", "wen"),
        ("Die 4", "Die\t4", "wn"),
        ("Game over", "GAMEOVER", "wn"),
        ("Café 2", "cafe\u0301 2", "wn"),
        ("Rolled 6.", "You got a 6 in turn 3", "n"),
        ("Rolled 6.", "Rolled 6. Well done", "n"),
        ("Rolled 6.", "Rolled 5.", ""),
        ("Rolled 6.", "Rolled 66.", ""),
        ("Dice 1 2", "Dice 12", ""),
        ("Dice 1 2", "Dice 2 1", ""),
        ("Score -5", "Score 5", ""),
        ("Score 5", "Score -5", ""),
        ("Score -5", "Score \u22125", "wn"),
        ("Share 1.5", "Share 15", ""),
        ("Share 1.5", "Share 1 5", ""),
        ("Share 0.50", "Share 0.5", "n"),
        ("Pick 1-6", "Pick 1 - 6", "wn"),
        ("Round 5", "---Round---5---", "wn"),
        ("Games 1,000", "Games 1000", "wn"),
        ("Took [..] ms", "Took 17 ms", "wen"),
        ("Share 0.16[..]", "share: 0.1667", "wn"),
        ("Hello\n...\nTotal 3", "Hello\nRules: 1 loses\nTotal 3", "wen"),
        ("Hello\n...\nTotal 3", "Hello\nRules: 1 loses\nTotal 4", ""),
    ],
)
def test_what_each_way_of_matching_lets_through(expected, output, ways):
    assert passes(expected, output) == ways
