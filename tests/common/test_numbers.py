import pytest

from diceshell import DiceError
from diceshell.common.numbers import parse_count


@pytest.mark.parametrize("text", ["1000000", "1,000,000", "1_000_000", "1e6", "1E+6", "10.0e5"])
def test_counts(text):
    assert parse_count(text, "it", 1, 10**9) == 10**6


@pytest.mark.parametrize("text", ["", "1,5", "1.000", "1e-1", "1.5e0", "_1", "nan", "²", "1e99999"])
def test_not_counts(text):
    with pytest.raises(DiceError):
        parse_count(text, "it", 1, 10**9)
