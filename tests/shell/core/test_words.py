import pytest
from hypothesis import given
from hypothesis import strategies as st

from diceshell.shell.core.words import as_typed, split_line


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("a b;c # d; e", [["a", "b"], ["c"]]),
        ("O'Brien C:\\games\\a.json x#y", [["O'Brien", "C:\\games\\a.json", "x#y"]]),
        ("\"a; #b\" “c d” ‘e f’ 'O'Neil Jr'", [["a; #b", "c d", "e f", "O'Neil Jr"]]),
        ('--csv="my file" --show=none ""', [["--csv", "my file", "--show", "none", ""]]),
    ],
)
def test_words(line, expected):
    assert [[word.text for word in words] for words in split_line(line)] == expected


@given(st.text("ab #;'’-", max_size=8))
def test_any_name_can_be_typed(name):
    assert [word.text for word in split_line(as_typed(name))[0]] == [name]
