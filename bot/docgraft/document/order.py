"""Tell whether a list is sorted, and where one more entry fits in it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any


class Descending:
    """A sort key, reversed."""

    def __init__(self, key: Any) -> None:
        self.key = key

    def __lt__(self, other: "Descending") -> bool:
        return bool(other.key < self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Descending) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)


def direction(keys: Sequence[Any], least: int) -> int:
    """1 if the keys ascend, -1 if they descend, with one slip in ten allowed; else 0."""
    steps = [(a < b) - (b < a) for a, b in pairwise(keys) if a != b]
    if len(steps) + 1 < least or not steps:
        return 0
    return next((way for way in (1, -1) if 10 * steps.count(way) >= 9 * len(steps) - (len(steps) > 7) * 2), 0)


def rank(keys: Sequence[Any], key: Any, way: int) -> int:
    """Where `key` fits among nearly sorted keys: the place that leaves the fewest on the wrong side."""
    best = wrong = least = 0
    for index, other in enumerate(keys, 1):
        wrong += 1 if (key < other if way > 0 else other < key) else -1
        if wrong <= least:
            best, least = index, wrong
    return best
