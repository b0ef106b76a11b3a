"""One source, run in three tiers: interpreted, with its hot functions compiled, or wholly compiled.

Loading numba takes about a second and compiling far longer, so a function moves up only when the time that
it has taken, and is about to take, would repay that.
"""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import IntEnum
from functools import partial, update_wrapper
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar, cast, overload

from treetutor.jit.cache_files import CacheFiles
from treetutor.jit.cancelling import checkpoint
from treetutor.jit.interrupts import deferring_interrupts
from treetutor.jit.marks import AnyFunction, code_size, mark_of, marks
from treetutor.text.messages import tr

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Fields = TypeVar("Fields", bound=NamedTuple)
Function = TypeVar("Function", bound=AnyFunction)

# Work is counted in cells. One is a table's cell in growing a full tree, or whatever else takes as long.
_SECONDS_PER_CELL = 40e-6
# With fewer cells than this, interpreting is quicker than loading numba.
INTERPRETER_BUDGET = 12_000
_SECONDS_TO_LOAD_ANOTHER = 0.03
_SECONDS_TO_COMPILE_A_BYTE = 5e-4
# Compiled code is kept for later runs, so the work at hand need only repay this share of compiling it.
_SHARE_TO_REPAY = 0.5
# While another process compiles, a function may be far down its list.
_SHARE_TO_REPAY_WHILE_WARMING = 3.0
# Of an interpreted job's time, what one hot function is taken to account for.
_HOT_SHARE = 0.25
_SECONDS_BETWEEN_POLLS = 0.1
_LONGEST_UNANNOUNCED_SECONDS = 1.0
_SECONDS_BETWEEN_NOTICES = 60

_always_compiled = ContextVar("always_compiled", default=False)
_job_cells = ContextVar("job_cells", default=0)
_poll: ContextVar[Callable[[], None]] = ContextVar("poll", default=lambda: None)


class Warming:
    """Whether another process is filling numba's cache, so that this one should not compile."""

    is_under_way = False


class _Compiler(threading.local):
    """The processor time that this thread has spent on loading and compiling."""

    seconds = 0.0

    def working_time(self) -> float:
        return time.thread_time() - self.seconds

    @contextmanager
    def running(self) -> Iterator[None]:
        start = self.working_time()
        try:
            # A numba that was left half imported could not be used again.
            with deferring_interrupts():
                yield
        finally:
            self.seconds = time.thread_time() - start


warming, _compiler = Warming(), _Compiler()


def without_enums(fields: Fields) -> Fields:
    """The tuple with plain ints for its enums, which numba is a hundred times slower to recognise."""
    return fields._make(int(field) if isinstance(field, IntEnum) else field for field in fields)


@contextmanager
def always_compiled() -> Iterator[None]:
    """Within this, even the smallest job is compiled: for warming up, benchmarks and tests."""
    token = _always_compiled.set(True)
    try:
        yield
    finally:
        _always_compiled.reset(token)


@contextmanager
def job_of(cells: int) -> Iterator[None]:
    """Tell the hot functions that are called within this how large the whole job is."""
    token = _job_cells.set(max(cells, _job_cells.get()))
    try:
        yield
    finally:
        _job_cells.reset(token)


@overload
def jitable(function: Function, /) -> Function: ...
@overload
def jitable(
    *,
    allocates: bool = False,
    inline: bool = True,
    pasted: bool = False,
    reorders_sums: bool = False,
    hot: bool = False,
) -> Callable[[Function], Function]: ...
def jitable(
    function: Function | None = None,
    /,
    *,
    allocates: bool = False,
    inline: bool = True,
    pasted: bool = False,
    reorders_sums: bool = False,
    hot: bool = False,
) -> Function | Callable[[Function], Function]:
    """Mark a function that kernels may call. Python can call it too.

    By default it is inlined and may make no array, so that numba can skip counting references.

    - `allocates`: it makes arrays. It is then not inlined.
    - `inline=False`: it is large. What it calls may allocate, but must return no array.
    - `pasted`: its lines are pasted into the caller, and not compiled by themselves. It may return views.
    - `reorders_sums`: the processor may add several terms at a time. A sum's last digit can then differ
      between machines, so it may only be compared with a tolerance.
    - `hot`: it loops over a node's rows, so in a large job even interpreted code calls it compiled.
    """
    options: dict[str, Any] = {"_nrt": allocates, "forceinline": inline and not allocates}
    if reorders_sums:
        options["fastmath"] = {"reassoc"}

    def mark(function: Function) -> Function:
        mark_of(function).options = {"inline": "always"} if pasted else dict(options)
        return cast(Function, HotFunction(function)) if hot else function

    return mark(function) if function else mark


def compiled_as(choose: AnyFunction) -> Callable[[Function], Function]:
    """Like `jitable`, but what is compiled is what `choose` returns for the arguments' types."""

    def mark(function: Function) -> Function:
        mark_of(function).choose = choose
        return jitable(function)

    return mark


@jitable
def unsigned(index: int) -> int:
    """An index that is known not to be negative, which spares a hot loop the check for that."""
    return index & (2**63 - 1)


@compiled_as(lambda: lambda: None)
def compile_if_slow() -> None:
    """A place where an interpreted kernel may be cancelled, or be left and called again compiled.

    Only for a kernel that can start again, or go on, from here. A small table can still make a deep tree.
    """
    _poll.get()()


class _TooSlowError(Exception):
    pass


class Kernel(Generic[Arguments, Result]):
    """An entry point from Python into code that can be compiled."""

    _is_numba_loaded = False
    _announced_at = -math.inf

    def __init__(self, function: Callable[Arguments, Result], *, releases_lock: bool = True) -> None:
        self.interpreted = function
        self.name = f"{function.__module__}.{function.__name__}"
        mark_of(function).is_entry = True
        mark_of(function).options["nogil"] = releases_lock
        self._compiled: Callable[Arguments, Result] | None = None
        self._seconds_interpreted = 0.0
        self._cells_coming = 0
        self._next_look_at_cache = 0.0

    def expect(self, cells: int) -> None:
        """Announce many calls that touch this many cells in all."""
        self._cells_coming = cells

    def sized_for(self, cells: int) -> Callable[Arguments, Result]:
        """The quicker way to do a job that touches this many cells."""
        if self._compiled is None and not _always_compiled.get():
            coming = max(cells, self._cells_coming)
            if not self._repays_compiling(coming):
                self._cells_coming = coming - cells
                return partial(self._interpret, coming)
        return self.compiled()

    @property
    def is_compiled(self) -> bool:
        return self._compiled is not None

    def compiled(self) -> Callable[Arguments, Result]:
        return self._compiled or self._call_first

    def _seconds_ahead(self, cells: int) -> float:
        """How long these cells would take without compiling this function."""
        return cells * _SECONDS_PER_CELL

    def _seconds_to_load(self) -> float:
        return _SECONDS_TO_LOAD_ANOTHER if self._is_numba_loaded else INTERPRETER_BUDGET * _SECONDS_PER_CELL

    def _seconds_to_compile(self) -> float:
        return self._seconds_to_load() + code_size(self.interpreted) * _SECONDS_TO_COMPILE_A_BYTE

    def _repays_compiling(self, cells: int) -> bool:
        """Whether to compile for these cells, or to load what is cached, which takes far less to repay."""
        if self._seconds_interpreted + cells * _SECONDS_PER_CELL <= self._seconds_to_load():
            return False
        share = _SHARE_TO_REPAY_WHILE_WARMING if warming.is_under_way else _SHARE_TO_REPAY
        if self._seconds_interpreted + self._seconds_ahead(cells) > share * self._seconds_to_compile():
            return True
        if time.monotonic() < self._next_look_at_cache:
            return False
        self._next_look_at_cache = time.monotonic() + 1
        return self._is_cached()

    def _interpret(self, cells: int, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        counted_to = _compiler.working_time()

        def count_time() -> None:
            nonlocal counted_to
            before, counted_to = counted_to, _compiler.working_time()
            self._seconds_interpreted += counted_to - before

        def poll() -> None:
            if _compiler.working_time() >= counted_to + _SECONDS_BETWEEN_POLLS:
                checkpoint()
                count_time()
                if self._repays_compiling(0):
                    raise _TooSlowError

        token = _poll.set(poll)
        try:
            if self._compiled is None:
                with job_of(cells):
                    return self.interpreted(*args, **kwargs)
        except _TooSlowError:
            pass
        finally:
            _poll.reset(token)
            count_time()
        return self.compiled()(*args, **kwargs)

    def cache_files(self) -> CacheFiles | None:
        """Where the compiled code is kept, unless no folder can be written to."""
        with _compiler.running():
            from treetutor.jit.dispatchers import dispatcher_of

            return cast(CacheFiles | None, dispatcher_of(self.interpreted).files)

    def _is_cached(self) -> bool:
        files = self.cache_files()
        return files is not None and files.has_code()

    def _call_first(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        if self._compiled is None:
            while warming.is_under_way and not self._is_cached():
                checkpoint()
                time.sleep(_SECONDS_BETWEEN_POLLS)
            self._compiled = deferring_interrupts()(self._load_or_compile((*args, *kwargs.values())))
            Kernel._is_numba_loaded = True
        return self._compiled(*args, **kwargs)

    def _load_or_compile(self, arguments: tuple[object, ...]) -> Any:
        is_long = self._seconds_to_compile() > _LONGEST_UNANNOUNCED_SECONDS and not self._is_cached()
        is_news = time.monotonic() > self._announced_at + _SECONDS_BETWEEN_NOTICES
        if is_long and is_news and not _always_compiled.get():
            Kernel._announced_at = time.monotonic()
            logging.getLogger("treetutor").warning(_notice(is_kept=self.cache_files() is not None))
        with _compiler.running():
            from treetutor.jit.dispatchers import compile_for

            return compile_for(self.interpreted, arguments)


class HotFunction(Kernel[Arguments, Result]):
    """A function that kernels call, and that is worth compiling by itself while they are interpreted."""

    def __init__(self, function: Callable[Arguments, Result]) -> None:
        # Its calls are short, and after each one it would wait for the lock behind any other thread.
        super().__init__(function, releases_lock=False)
        update_wrapper(self, function)
        marks[id(self)] = mark_of(function)

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return self.sized_for(0)(*args, **kwargs)

    def _repays_compiling(self, cells: int) -> bool:
        return super()._repays_compiling(int(_HOT_SHARE * _job_cells.get()))


class ResumableKernel(Kernel[Arguments, Result]):
    """A kernel over hot functions that loses no work at `compile_if_slow`, so it is timed, not estimated."""

    _cells_expected, _seconds_when_expected = 0, 0.0

    def expect(self, cells: int) -> None:
        super().expect(cells)
        self._cells_expected, self._seconds_when_expected = cells, self._seconds_interpreted

    def _seconds_ahead(self, cells: int) -> float:
        n_done = self._cells_expected - self._cells_coming
        seconds = self._seconds_interpreted - self._seconds_when_expected
        return seconds * self._cells_coming / n_done if seconds > 1 and n_done > 0 else 0.0


def _notice(is_kept: bool) -> str:
    if is_kept:
        return tr("TreeTutor is compiling its engine. This happens once, and can take up to a minute.")
    return tr(
        "TreeTutor is compiling its engine, which can take up to a minute. "
        "To keep the result, set NUMBA_CACHE_DIR to a folder that can be written to."
    )
