import pytest

from diceshell import DiceError
from diceshell.common.numbers import check_count, parse_count


@pytest.mark.parametrize("text", ["1000000", "1,000,000", "1_000_000", "1e6", "1E+6", "10.0e5"])
def test_counts(text):
    assert parse_count(text, "it", 1, 10**9) == 10**6


@pytest.mark.parametrize("text", ["", "1,5", "1.000", "1e-1", "1.5e0", "_1", "nan", "²", "1e99999"])
def test_not_counts(text):
    with pytest.raises(DiceError):
        parse_count(text, "it", 1, 10**9)


@pytest.mark.parametrize("value", [True, 3.0, "3", 0, 7])
def test_a_count_is_a_whole_number_in_its_range(value):
    assert check_count(3, "a face", 1, 6) == 3
    with pytest.raises(DiceError, match="a face must be"):
        check_count(value, "a face", 1, 6)
