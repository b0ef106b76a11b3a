"""One source, run two ways: as plain Python for small tables, compiled by numba for the rest.

Importing numba and loading its cache takes about a second, and compiling takes far longer, so a
textbook table is answered by the interpreter before either would finish.
"""

import hashlib
import inspect
import math
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import IntEnum
from pathlib import Path
from types import FunctionType
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar, overload

from treetutor.jit.cancelling import compiler_checkpoint, is_called_off, is_compiled_kernel_cancelled
from treetutor.jit.interrupts import deferring_interrupts

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Fields = TypeVar("Fields", bound=NamedTuple)
Function = TypeVar("Function", bound=Callable[..., Any])

# In table cells. A kernel is compiled once it has interpreted this much in all.
INTERPRETER_BUDGET = 12_000
# While another process fills numba's cache, single jobs up to this size do not wait for it.
INTERPRETER_BUDGET_WHILE_WARMING = 60_000
_PATIENCE_SECONDS, _PATIENCE_SECONDS_WHILE_WARMING = 1.5, 10.0

_numba_options: dict[Callable[..., Any], dict[str, Any]] = {}
_overloads: dict[Callable[..., Any], Callable[..., Any]] = {}
_registered: set[Callable[..., Any]] = set()
_registering = threading.Lock()
_kernels: list["Kernel[..., Any]"] = []
_always_compiled = ContextVar("insists", default=False)
_deadline = ContextVar("deadline", default=math.inf)


class Warming:
    """Tracks which kernels are ready while another process fills numba's cache."""

    def __init__(self) -> None:
        self.is_under_way = False
        self._finished: set[str] = set()
        self._progress = threading.Condition()

    def follow(self, names: Iterable[str]) -> None:
        """Take in the kernels' names as the other process reports them, until it ends."""
        for name in names:
            with self._progress:
                self._finished.add(name)
                self._progress.notify_all()
        with self._progress:
            self.is_under_way = False
            self._progress.notify_all()

    def is_awaited(self, name: str) -> bool:
        return self.is_under_way and name not in self._finished

    def wait_for(self, name: str) -> None:
        with self._progress:
            self._progress.wait_for(lambda: not self.is_awaited(name))


warming = Warming()


def without_enums(fields: Fields) -> Fields:
    """The tuple with plain ints for its enums, which numba is a hundred times slower to recognise."""
    return fields._make(int(field) if isinstance(field, IntEnum) else field for field in fields)


def compiled_kernels() -> list[str]:
    return [kernel.name for kernel in _kernels if kernel.is_compiled]


class _TooSlowError(Exception):
    pass


def give_way_if_slow() -> None:
    """Restart a slow interpreted kernel compiled, since a small table can still make a very deep tree.

    Only for a kernel that changes none of its arguments. Compiled, it does nothing.
    """
    if time.thread_time() > _deadline.get():
        raise _TooSlowError


@contextmanager
def always_compiled() -> Iterator[None]:
    """Within this, even the smallest job is compiled: for warming up, benchmarks and tests."""
    token = _always_compiled.set(True)
    try:
        yield
    finally:
        _always_compiled.reset(token)


@overload
def jitable(function: Function, /) -> Function: ...
@overload
def jitable(
    *, allocates: bool = False, inline: bool = True, pasted: bool = False, reorders_sums: bool = False
) -> Callable[[Function], Function]: ...
def jitable(
    function: Function | None = None,
    /,
    *,
    allocates: bool = False,
    inline: bool = True,
    pasted: bool = False,
    reorders_sums: bool = False,
) -> Function | Callable[[Function], Function]:
    """Mark a function that kernels may call. It stays an ordinary Python function.

    By default it is inlined and may make no array, so that numba can skip counting references.

    - `allocates`: it makes arrays. It is then not inlined.
    - `inline=False`: it is large. What it calls may allocate, but must return no array.
    - `pasted`: its lines are pasted into the caller, and not compiled by themselves. It may return views.
    - `reorders_sums`: the processor may add several terms at a time. A sum's last digit can then differ
      between machines, so it may only be compared with a tolerance.
    """
    # Every option is named, since a function would inherit the others from its caller.
    options: dict[str, Any] = {"_nrt": allocates, "forceinline": inline and not allocates}
    if reorders_sums:
        options["fastmath"] = {"reassoc"}

    def mark(function: Function) -> Function:
        _numba_options[function] = {"inline": "always"} if pasted else options
        return function

    return mark(function) if function else mark


def compiled_as(choose: Callable[..., Any]) -> Callable[[Function], Function]:
    """Like `jitable`, but what is compiled is what `choose` returns for the arguments' types."""

    def mark(function: Function) -> Function:
        _overloads[function] = choose
        return jitable(function)

    return mark


@jitable
def unsigned(index: int) -> int:
    """An index that is known not to be negative, which spares a hot loop the check for that."""
    return index & (2**63 - 1)


class Kernel(Generic[Arguments, Result]):
    """An entry point from Python into code that can be compiled."""

    def __init__(self, function: Callable[Arguments, Result]) -> None:
        self.interpreted = function
        self._compiled: Callable[Arguments, Result] | None = None
        self._cells_interpreted = 0
        self.name = f"{function.__module__}.{function.__name__}"
        _kernels.append(self)

    @property
    def is_compiled(self) -> bool:
        return self._compiled is not None

    def sized_for(self, cells: int) -> Callable[Arguments, Result]:
        """The quicker way to do a job that touches this many cells."""
        if self._compiled is None and not _always_compiled.get():
            if warming.is_awaited(self.name) and cells <= INTERPRETER_BUDGET_WHILE_WARMING:
                return self._interpret_while_quick
            self._cells_interpreted += cells
            if self._cells_interpreted <= INTERPRETER_BUDGET:
                return self._interpret_while_quick
        return self.compiled()

    def _interpret_while_quick(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        seconds = _PATIENCE_SECONDS_WHILE_WARMING if warming.is_awaited(self.name) else _PATIENCE_SECONDS
        token = _deadline.set(time.thread_time() + seconds)
        try:
            return self.interpreted(*args, **kwargs)
        except _TooSlowError:
            return self.compiled()(*args, **kwargs)
        finally:
            _deadline.reset(token)

    def expect(self, cells: int) -> None:
        """Compile now if the many small calls that are coming touch enough cells in all."""
        if cells > INTERPRETER_BUDGET:
            self.sized_for(cells)

    def compiled(self) -> Callable[Arguments, Result]:
        warming.wait_for(self.name)
        if self._compiled is None:
            # A numba that was left half imported could not be used again.
            with _registering, deferring_interrupts():
                self._compiled = self._compiled or deferring_interrupts()(_compile(self.interpreted))
        return self._compiled


def _compile(entry: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    import numba
    from numba import extending

    assert isinstance(entry, FunctionType)
    callees, digest = _dependencies(entry)
    if not _registered:
        extending.overload(give_way_if_slow)(lambda: lambda: None)
        extending.overload(is_called_off, jit_options={"nogil": False})(_asking_python)
        _check_between_compiler_passes()
        _registered.add(give_way_if_slow)
    for callee in callees - _registered:
        options = {"error_model": "numpy", "no_cfunc_wrapper": True, **_numba_options[callee]}
        if callee in _overloads:
            extending.overload(callee, jit_options=options)(_overloads[callee])
        else:
            extending.register_jitable(**options)(callee)
        _registered.add(callee)
    # numba notices changes only in the entry's own file. It files its cache under the function's
    # name, so the name carries a digest of everything that the entry reaches.
    renamed = FunctionType(entry.__code__, entry.__globals__, entry.__name__)
    renamed.__qualname__ = f"{entry.__name__}_{digest}"
    compiled: Callable[Arguments, Result] = numba.njit(nogil=True, cache=True, error_model="numpy")(renamed)
    return compiled


def _check_between_compiler_passes() -> None:
    """Let an interrupt stop numba between its passes, since compiling takes too long to wait for."""
    from numba.core import event

    class Checker(event.Listener):  # type: ignore[misc]
        def on_start(self, started: event.Event) -> None:
            # The block in `_asking_python` is compiled while its kernel runs, where nothing may be raised.
            if started.data["module"] != __name__:
                compiler_checkpoint()

        def on_end(self, ended: event.Event) -> None:
            pass

    event.register("numba:run_pass", Checker())


def _asking_python() -> Callable[[], bool]:
    from numba import objmode

    def ask():  # type: ignore[no-untyped-def]
        with objmode(answer="boolean"):
            answer = is_compiled_kernel_cancelled()
        return answer  # noqa: RET504 (numba cannot return from within the block)

    return ask


def _dependencies(entry: FunctionType) -> tuple[set[Callable[..., Any]], str]:
    """The jitable functions that `entry` reaches, and a digest of their source and constants."""
    callees: set[Callable[..., Any]] = set()
    files, constants = {__file__}, set()
    waiting = [entry]
    while waiting:
        function = waiting.pop()
        files.add(inspect.getfile(function))
        named = [function.__globals__.get(name) for name in function.__code__.co_names]
        for value in [*named, *function.__annotations__.values()]:
            if isinstance(value, FunctionType):
                if value in _numba_options and value not in callees:
                    callees.add(value)
                    waiting.append(value)
            elif isinstance(value, type) and value.__module__.startswith("treetutor."):
                files.add(inspect.getfile(value))
            elif isinstance(value, int | float):
                constants.add(repr(value))
    sources = sorted(Path(file).read_bytes() for file in files)
    return callees, hashlib.sha256(repr((sources, sorted(constants))).encode()).hexdigest()[:12]
