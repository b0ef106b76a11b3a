"""Working on several columns at once. Arrow and NumPy release the interpreter while they compute."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import pyarrow as pa

Given = TypeVar("Given")
Made = TypeVar("Made")
ROWS_WORTH_THREADS = 10_000


def for_each_column(work: Callable[[Given], Made], columns: Sequence[Given], rows: int) -> list[Made]:
    if rows < ROWS_WORTH_THREADS:
        return [work(column) for column in columns]
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return list(pool.map(work, columns))
