"""ID3 as a textbook states it, on rows that are dicts. It shares nothing with the engine."""

from collections import Counter
from itertools import pairwise
from math import log2
from statistics import pvariance


def entropy(labels):
    return -sum(n / len(labels) * log2(n / len(labels)) for n in Counter(labels).values())


def gini(labels):
    return 1 - sum((n / len(labels)) ** 2 for n in Counter(labels).values())


def variance(amounts):
    return pvariance(amounts)


def splits(rows, names):
    """Each split's branches, by attribute and threshold. A split on categories has no threshold."""
    found = {}
    for name in names:
        values = sorted({row[name] for row in rows})
        if isinstance(values[0], str):
            found[name, None] = {value: [row for row in rows if row[name] == value] for value in values}
            continue
        for cut in ((low + high) / 2 for low, high in pairwise(values)):
            found[name, cut] = {
                side: [row for row in rows if (row[name] > cut) == side] for side in (False, True)
            }
    return found


def gains(rows, names, target, measure=entropy):
    def weighted(part):
        return len(part) / len(rows) * measure([row[target] for row in part])

    return {
        split: weighted(rows) - sum(map(weighted, branches.values()))
        for split, branches in splits(rows, names).items()
    }


def nodes(rows, names, target, path=()):
    """Yields each node's path, rows and gains. A leaf has no gains."""
    if len({row[target] for row in rows}) == 1:
        yield path, rows, {}
        return
    scores = gains(rows, names, target)
    yield path, rows, scores
    name, cut = winner = max(scores, key=scores.get)
    left = [other for other in names if other != name or cut is not None]
    for value, part in splits(rows, [name])[winner].items():
        yield from nodes(part, left, target, (*path, (name, value)))
