"""An immutable sequence that can be extended without copying, for the moves of a long game."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar, overload

Item = TypeVar("Item")


class History(Sequence[Item]):
    """Like a tuple, but `plus` takes constant time.

    A history and those made from it share one list, and each sees only its own first items.
    """

    def __init__(self, items: Iterable[Item] = ()) -> None:
        self._shared = list(items)
        self._length = len(self._shared)

    def plus(self, item: Item) -> "History[Item]":
        """Return a history with one more item. This one stays as it is."""
        longer: History[Item] = History()
        # If another history has already grown from this one, the two need separate lists.
        # An empty one never shares: it may be a default value, which would keep the items alive.
        can_share = 0 < self._length == len(self._shared)
        longer._shared = self._shared if can_share else self._shared[: self._length]
        longer._shared.append(item)
        longer._length = self._length + 1
        return longer

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | list[Item]:
        # Indexing a range makes -1 mean this history's last item, not the shared list's.
        places = range(self._length)
        if isinstance(index, slice):
            return [self._shared[place] for place in places[index]]
        return self._shared[places[index]]

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Item]:
        return islice(self._shared, self._length)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, History) or len(other) != len(self):
            return False
        return self._shared is other._shared or list(self) == list(other)
