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
from treetutor.growing.grower import grow_nodes
from treetutor.jit.cancelling import at_checkpoints, checkpoint
from treetutor.jit.interrupts import deferring_interrupts
from treetutor.text.messages import tr
from treetutor.tree.tree import Tree

MOST_ENSEMBLE_BYTES = 2_000_000_000
_PENDING_PER_THREAD = 4
_SECONDS_BETWEEN_CHECKPOINTS = 0.1

Result = TypeVar("Result")


def member_rng(seed: int, number: int) -> np.random.Generator:
    """Make one member's random generator. Each has its own, so the order of growing does not matter."""
    return np.random.default_rng([seed, number])


def declare_workload(table: EncodedTable, n_trees: int) -> None:
    """Tell the kernels how much work is coming, so that they can decide whether to compile."""
    grow_nodes.expect(n_trees * table.values.size)
    expect_routing(n_trees * table.n_rows)


def bin_for_boosting(
    table: EncodedTable, cuts: BoostingCuts, n_jobs: int | None = None
) -> tuple[EncodedTable, tuple[str, ...]]:
    """Bin the table if `cuts` asks for it, and name the attributes whose bins merge values."""

    def for_each(work: Callable[[int], None], count: int) -> None:
        with map_in_threads(work, count, n_jobs) as results:
            list(results)

    if cuts == "binned":
        table = table.with_bins(for_each)
    merged = table.bins.merged if table.bins and cuts == "binned" else ()
    return table, tuple(table.schema.attributes[index].name for index in merged)


class TreeList(list[Tree]):
    """A list of trees that refuses to outgrow the memory limit."""

    n_bytes = 0

    def append(self, tree: Tree) -> None:
        self.n_bytes += sum(array.nbytes for array in tree.arrays if isinstance(array, np.ndarray))
        if self.n_bytes > MOST_ENSEMBLE_BYTES:
            raise TreeTooLargeError(
                tr("These trees would not fit in memory. Grow fewer trees, or limit their depth.")
            )
        super().append(tree)


def count_threads(n_jobs: int | None) -> int:
    """Read `n_jobs` as scikit-learn does: None is one, -1 is one for each core, and -2 one fewer."""
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise ValueError(f"n_jobs must be a whole number other than 0, not {n_jobs!r}.")
    if n_jobs in (None, 1):  # asking for the cores reads a file
        return 1
    n_cores, wanted = os.cpu_count() or 1, int(n_jobs or 1)
    return min(wanted, n_cores) if wanted > 0 else max(1, n_cores + 1 + wanted)


class _CancelledError(BaseException):
    pass


@contextmanager
def map_in_threads(
    work: Callable[[int], Result], count: int, n_jobs: int | None
) -> Iterator[Iterator[Result]]:
    """Run `work(0)`, `work(1)` and so on in threads, and yield the results in order.

    Leaving early cancels the rest. The threads keep only a little ahead of the reader, so a reader who pauses
    frees the cores. Interrupts wait while the pool's locks are in use, since one left locked would hang it.
    """
    n_threads = count_threads(n_jobs)
    if n_threads == 1:
        yield map(work, range(count))
        return
    pool, cancelled = ThreadPoolExecutor(n_threads), threading.Event()

    def raise_if_cancelled() -> None:
        if cancelled.is_set():
            raise _CancelledError

    def cancellable_work(number: int) -> Result:
        with at_checkpoints(raise_if_cancelled, while_compiling=True):
            return work(number)

    def results() -> Iterator[Result]:
        pending: deque[Future[Result]] = deque()
        for number in range(count):
            context = copy_context()
            with deferring_interrupts():
                pending.append(pool.submit(context.run, cancellable_work, number))
            if len(pending) > _PENDING_PER_THREAD * n_threads:
                yield _awaited(pending.popleft())
        while pending:
            yield _awaited(pending.popleft())

    try:
        yield results()
    finally:
        cancelled.set()
        pool.shutdown(cancel_futures=True)


def _awaited(result: Future[Result]) -> Result:
    while True:
        with deferring_interrupts():
            if wait([result], _SECONDS_BETWEEN_CHECKPOINTS).done:
                return result.result()
        checkpoint()
