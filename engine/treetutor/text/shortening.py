"""Shortening names for display, so that different names stay different."""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise, takewhile
from operator import eq

Width = Callable[[str], float]

_WORD = re.compile(r"[^\s_/,:;()\[\]（）、，・-]+")
# No label has room for more characters than this, so a longer name takes no longer to shorten.
_MAX_KEPT = 400
_KEPT_AFTER_A_DIFFERENCE = 3


def text_width(text: str) -> int:
    """Count terminal columns. Korean, Chinese and Japanese characters take two."""
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def shorten(name: str, among: Iterable[str], room: float, width: Width = text_width) -> str:
    """Shorten a name to the width `room`, keeping it distinct from the other names `among`.

    A name loses its end, unless that is where it differs from the others: then it keeps the words that
    differ and as much of its start as fits, as in "Obesity…II". Where nothing tells two apart
    they are numbered: "Obes…#2".
    """
    if width(name) <= room:
        return name
    names = tuple(among)
    return _short_forms(names if name in names else (*names, name), room, width)[name]


@lru_cache(maxsize=64)
def _short_forms(names: tuple[str, ...], room: float, width: Width) -> Mapping[str, str]:
    differences = _first_differences(names)
    short = {name: _cut(name, differences[name], room, width) for name in names}
    uses = Counter(short.values())
    for number, name in enumerate(short, 1):
        if short[name] != name and uses[short[name]] > 1:
            while short[name] in uses:
                short[name] = f"{_cut(name, (), room - width(f'#{number}'), width)}#{number}"
                number += len(short)
    return short


def _first_differences(names: Iterable[str]) -> dict[str, set[int]]:
    """For each name, every position at which it first differs from one of the others."""
    ordered = sorted(set(names))
    found: dict[str, set[int]] = {name: set() for name in ordered}
    for sweep in (ordered, ordered[::-1]):
        # What a name shares with a far neighbour is the least that is shared on the way there.
        lengths: list[int] = []
        for previous, name in pairwise(sweep):
            shared = sum(takewhile(bool, map(eq, previous, name)))
            lengths = [*(length for length in lengths if length < shared), shared]
            found[name].update(lengths)
    return found


def _cut(name: str, differences: Iterable[int], room: float, width: Width) -> str:
    def most_that_fit(parts: Sequence[Iterable[int]]) -> list[int]:
        def first(count: int) -> list[int]:
            return sorted({position for part in parts[:count] for position in part})

        return first(bisect_right(range(1, len(parts) + 1), room, key=lambda n: width(_only(name, first(n)))))

    if width(name) <= room:
        return name
    start = most_that_fit([[position] for position in range(min(len(name), _MAX_KEPT))])
    anchors = {min(position, len(name) - 1) for position in differences}
    if not anchors or max(anchors) + _KEPT_AFTER_A_DIFFERENCE < len(start):
        return _only(name, start)
    return _only(name, most_that_fit(_by_importance(name, anchors)))


def _by_importance(name: str, anchors: set[int]) -> list[Sequence[int]]:
    """Rank a name's parts for keeping: the differences and their words, the first word, the rest."""
    words = [range(*word.span()) for word in _WORD.finditer(name)]
    ranked = [(-1, -anchor) for anchor in anchors]
    for anchor in anchors:
        # An anchor between two words takes the next.
        word = next((word for word in words if anchor < word.stop), range(anchor, anchor))
        near = range(max(min(word.start, anchor), anchor - _MAX_KEPT), min(word.stop, anchor + _MAX_KEPT))
        ranked += [(abs(position - anchor), -position) for position in near]
    ends = [word.stop for word in words if word.stop <= _MAX_KEPT]
    letters = [*(-position for _, position in sorted(ranked)), *range(min(ends, default=0))]
    following = [word for word in words if word.start > max(anchors) + 1][:1]
    return [*([position] for position in letters), *following, *(range(*span) for span in pairwise(ends))]


def _only(name: str, positions: list[int]) -> str:
    """Keep the characters at these positions, with "…" wherever more than a separator is left out."""
    pieces = []
    for before, position in pairwise([-1, *positions, len(name)]):
        skipped = name[before + 1 : position]
        if skipped and (len(skipped) > 1 or _WORD.match(skipped)):
            skipped = "…"
        pieces.append(skipped + name[position : position + 1])
    return "".join(pieces).replace(" …", "…").replace("… ", "…")
