from helpers import DATA


def test_gutsy_csv_holds_the_example_games(shell, folder):
    script = (DATA / "examples" / "gutsy-standard.dice").read_text()
    shell(script.strip().replace("\n", ";") + " --csv f")
    assert (folder / "f").read_text().splitlines() == [
        "game,winner,rounds,throws,total_1,throws_1,total_2,throws_2",
        "1,Amy,5,47,121,29,47,18",
        "2,Ben,13,117,80,55,144,62",
    ]


def test_bulk_csv_writes_numbers_of_any_length():
    import numpy as np

    from diceshell.shell.games.gutsy.bulk_csv import csv_rows

    numbers = [0, 7, 9999, 10_000, 10_001, 99_990_000, 10**8, 10**10 + 5]
    table = np.array([numbers, [0] * 8, numbers[::-1]])
    expected = "".join(f"{a},A,{b}\n" for a, b in zip(numbers, numbers[::-1], strict=True))
    assert csv_rows(table, ["A"], 0) == expected.encode()
