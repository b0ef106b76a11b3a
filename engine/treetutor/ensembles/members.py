"""What growing many trees needs: seeds, bins, threads and a limit on memory."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import copy_context
from numbers import Integral
from typing import TypeVar

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.ensembles.routing import expect_routing
from treetutor.ensembles.settings import BoostingCuts
from treetutor.growing.buffers.tree_builder import TreeTooLargeError
from treetutor.growing.grower import grow_arrays
from treetutor.jit.cancelling import at_checkpoints, checkpoint
from treetutor.jit.interrupts import deferring_interrupts
from treetutor.tree.tree import Tree

MOST_ENSEMBLE_BYTES = 2_000_000_000
_AHEAD_FOR_A_THREAD = 4
_SECONDS_BETWEEN_CHECKPOINTS = 0.1

Made = TypeVar("Made")


def generator_of(seed: int, number: int) -> np.random.Generator:
    """Each member has a stream of its own, so the order in which members grow does not matter."""
    return np.random.default_rng([seed, number])


def expect_trees(table: EncodedTable, n_trees: int) -> None:
    grow_arrays.expect(n_trees * table.values.size)
    expect_routing(n_trees * table.n_rows)


def ready_to_boost(table: EncodedTable, cuts: BoostingCuts) -> tuple[EncodedTable, tuple[str, ...]]:
    """The table that every round starts from, and the attributes that have too many values to be exact."""
    if cuts == "binned":
        table = table.with_bins()
    merged = table.bins.merged if table.bins and cuts == "binned" else ()
    return table, tuple(table.schema.attributes[index].name for index in merged)


class Members(list[Tree]):
    """Trees, up to what memory can be expected to hold."""

    n_bytes = 0

    def append(self, tree: Tree) -> None:
        self.n_bytes += sum(array.nbytes for array in tree.arrays if isinstance(array, np.ndarray))
        if self.n_bytes > MOST_ENSEMBLE_BYTES:
            raise TreeTooLargeError("These trees would not fit in memory. Grow fewer, or limit their depth.")
        super().append(tree)


def count_threads(n_jobs: int | None) -> int:
    """As in scikit-learn: None is one, -1 is one for each core, and -2 one fewer."""
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise ValueError(f"n_jobs must be a whole number other than 0, not {n_jobs!r}.")
    n_cores, wanted = os.cpu_count() or 1, int(n_jobs or 1)
    return min(wanted, n_cores) if wanted > 0 else max(1, n_cores + 1 + wanted)


class _UnwantedError(BaseException):
    pass


@contextmanager
def in_order(work: Callable[[int], Made], count: int, n_jobs: int | None) -> Iterator[Iterator[Made]]:
    """The results of `work(0)`, `work(1)` and so on. Leaving early drops the work not yet begun, and ends
    the rest at its next checkpoint. Interrupts wait while the pool's locks are in use, since one left
    locked would hang its threads.

    The threads keep only a little ahead of the reader, so a reader who pauses frees the cores.
    """
    n_threads = count_threads(n_jobs)
    if n_threads == 1:
        yield map(work, range(count))
        return
    pool, has_left = ThreadPoolExecutor(n_threads), threading.Event()

    def end_if_unwanted() -> None:
        if has_left.is_set():
            raise _UnwantedError

    def work_while_wanted(number: int) -> Made:
        with at_checkpoints(end_if_unwanted, while_compiling=True):
            return work(number)

    def results() -> Iterator[Made]:
        begun: deque[Future[Made]] = deque()
        for number in range(count):
            context = copy_context()
            with deferring_interrupts():
                begun.append(pool.submit(context.run, work_while_wanted, number))
            if len(begun) > _AHEAD_FOR_A_THREAD * n_threads:
                yield _awaited(begun.popleft())
        while begun:
            yield _awaited(begun.popleft())

    try:
        yield results()
    finally:
        has_left.set()
        pool.shutdown(cancel_futures=True)


def _awaited(result: Future[Made]) -> Made:
    while True:
        with deferring_interrupts():
            if wait([result], _SECONDS_BETWEEN_CHECKPOINTS).done:
                return result.result()
        checkpoint()
