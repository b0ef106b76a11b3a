"""How much memory a result holds, found by following its references."""

import gc
import sys
from collections.abc import Callable, Iterable
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import NamedTuple

import numpy as np
import pandas as pd

# A smaller part that two results share is counted in both, which costs less than keeping track of it.
_LARGE_PART_BYTES = 10_000
_OF_THE_PROGRAM = (type, ModuleType, BuiltinFunctionType)
_SELF_MEASURING = (pd.DataFrame, pd.Series, pd.Index)


class Measured(NamedTuple):
    n_bytes: int
    large_parts: list[object]


def measure(whole: object, is_counted_elsewhere: Callable[[object], bool] = lambda _: False) -> Measured:
    n_bytes, large_parts, waiting = 0, [], [whole]
    # Holding each part keeps its id from being given to another meanwhile.
    seen: dict[int, object] = {}
    while waiting:
        part = waiting.pop()
        if id(part) in seen:
            continue
        seen[id(part)] = part
        if isinstance(part, _OF_THE_PROGRAM) or is_counted_elsewhere(part):
            continue
        own, inner = _contents(part)
        n_bytes += own
        waiting.extend(inner)
        if own >= _LARGE_PART_BYTES:
            large_parts.append(part)
    return Measured(n_bytes, large_parts)


def _contents(part: object) -> tuple[int, Iterable[object]]:
    """Its own bytes, and what it refers to."""
    own = sys.getsizeof(part)
    if isinstance(part, np.ndarray):
        if isinstance(part.base, np.ndarray):
            return own, [part.base]
        # Memory that numba allocated is not the array's own, and nothing else reports it.
        return own + (0 if part.flags.owndata else part.nbytes), part.flat if part.dtype == object else ()
    if isinstance(part, FunctionType):
        return own, part.__closure__ or ()
    return own, () if isinstance(part, _SELF_MEASURING) else gc.get_referents(part)
