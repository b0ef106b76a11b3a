"""Working on several columns at once. Arrow and NumPy release the interpreter while they compute."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import pyarrow as pa

from treetutor.text.language import in_current_language

Item = TypeVar("Item")
Result = TypeVar("Result")
ROWS_WORTH_THREADS = 10_000


def for_each_column(work: Callable[[Item], Result], columns: Sequence[Item], rows: int) -> list[Result]:
    if rows < ROWS_WORTH_THREADS:
        return [work(column) for column in columns]
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return list(pool.map(in_current_language(work), columns))
