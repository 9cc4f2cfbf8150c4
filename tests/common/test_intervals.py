import pytest

from diceshell.common.intervals import fairness, share_interval


def test_interval_and_die_test_match_textbook_values():
    assert share_interval(50, 100) == pytest.approx((0.40383, 0.59617), abs=1e-5)
    assert share_interval(0, 10) == pytest.approx((0, 0.27753), abs=1e-5)
    assert fairness([5, 8, 9, 8, 10, 20]) == pytest.approx((13.4, 0.019905), abs=1e-6)
    assert fairness([1] * 6) is None
