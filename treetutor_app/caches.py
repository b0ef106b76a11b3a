"""Results shared between visitors, so that identical work is done once.

A key is a digest of the table's bytes and every setting, so a visitor can reach only results for a
table that they already hold.
"""

import hashlib
import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

from cachetools import TTLCache, cached

Result = TypeVar("Result")

CACHE_BYTES = 1_200_000_000
_KEPT_SECONDS = 30 * 60
_SWEEP_SECONDS = 60
_SMALLEST_ENTRY = 1_000_000

_results: TTLCache[Any, tuple[Any, int]] = TTLCache(
    CACHE_BYTES, _KEPT_SECONDS, getsizeof=lambda entry: entry[1]
)
_in_use = threading.Condition()


def digest(*parts: object) -> str:
    """Of parts whose `repr` says all about them."""
    return hashlib.sha256(repr(parts).encode(errors="backslashreplace")).hexdigest()


def keep_expiring() -> None:
    """The cache frees old entries only when it is used, so an idle server would keep uploads for ever."""
    while True:
        time.sleep(_SWEEP_SECONDS)
        with _in_use:
            _results.expire()


@cached(_results, key=lambda key, *_: key, condition=_in_use)
def _entry(_key: str, make: Callable[[], Any], size: Callable[[Any], float]) -> tuple[Any, int]:
    made = make()
    # An entry larger than the cache would never be kept, and would be made again at every step.
    return made, min(_SMALLEST_ENTRY + int(size(made)), CACHE_BYTES // 4)


def shared(key: str, make: Callable[[], Result], size: Callable[[Result], float] = lambda _: 0) -> Result:
    """`size` estimates the result's bytes. A second visitor who asks meanwhile waits for the first."""
    result: Result = _entry(key, make, size)[0]
    return result
