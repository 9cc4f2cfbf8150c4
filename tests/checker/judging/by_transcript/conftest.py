import pytest
from models import CLIMB, CRAPS, DUEL, HANDS


def exercise(folder, model, **drafts):
    from pretend import Exercise  # On Windows, this import skips the test.

    return Exercise(folder, model, **drafts)


@pytest.fixture(scope="module")
def climb(tmp_path_factory):
    drafts = {
        "exact": "66 y",
        "short": "653 y y",
        "fall": "1",
        "slip": "241 y y",
        "rest": "3 n",
        "open": "523 y y",
    }
    return exercise(tmp_path_factory.mktemp("climb"), CLIMB, **drafts)


@pytest.fixture(scope="module")
def craps(tmp_path_factory):
    drafts = {"seven": "34", "eleven": "56", "two": "11", "twelve": "66"}
    return exercise(tmp_path_factory.mktemp("craps"), CRAPS, **drafts, made="132631", out="5416")


@pytest.fixture(scope="module")
def duel(tmp_path_factory):
    drafts = {"ann": "1524 y y", "bob": "5636 y y", "wipe": "2421 y y"}
    return exercise(tmp_path_factory.mktemp("duel"), DUEL, **drafts, slip="63526 y y y")


@pytest.fixture(scope="module")
def hands(tmp_path_factory):
    drafts = {"a": "12342256 y n", "b": "33446531 y n", "c": "55112236 y n"}
    return exercise(tmp_path_factory.mktemp("hands"), HANDS, **drafts)
