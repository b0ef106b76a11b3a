"""One source, run two ways: as plain Python for small tables, compiled by numba for the rest.

Importing numba and loading its cache takes about a second, and compiling takes far longer, so a
textbook table is answered by the interpreter before either would finish.
"""

import hashlib
import inspect
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])

# In table cells. A kernel is compiled once it has interpreted this much in all.
INTERPRETER_BUDGET = 12_000
# While another process fills numba's cache, single jobs up to this size do not wait for it.
INTERPRETER_BUDGET_WHILE_WARMING = 60_000

_numba_options: dict[Callable[..., Any], dict[str, Any]] = {}
_registered: set[Callable[..., Any]] = set()
_registering = threading.Lock()
cache_is_warm = threading.Event()
cache_is_warm.set()
_insists = ContextVar("insists", default=False)


@contextmanager
def always_compiled() -> Iterator[None]:
    """Within this, even the smallest job is compiled: for warming up, benchmarks and tests."""
    token = _insists.set(True)
    try:
        yield
    finally:
        _insists.reset(token)


def jitable(function: Function) -> Function:
    """Mark a function that kernels may call. It stays an ordinary Python function."""
    _numba_options[function] = {}
    return function


def jitable_in_place(function: Function) -> Function:
    """Like `jitable`, for a hot function that allocates nothing, so numba can skip counting references."""
    _numba_options[function] = {"_nrt": False, "forceinline": True}
    return function


class Kernel(Generic[Arguments, Result]):
    """An entry point from Python into code that can be compiled."""

    def __init__(self, function: Callable[Arguments, Result]) -> None:
        self.interpreted = function
        self._compiled: Callable[Arguments, Result] | None = None
        self._cells_interpreted = 0

    def sized_for(self, cells: int) -> Callable[Arguments, Result]:
        """The quicker way to do a job that touches this many cells."""
        if self._compiled is None and not _insists.get():
            if not cache_is_warm.is_set() and cells <= INTERPRETER_BUDGET_WHILE_WARMING:
                return self.interpreted
            self._cells_interpreted += cells
            if self._cells_interpreted <= INTERPRETER_BUDGET:
                return self.interpreted
            cache_is_warm.wait()
        return self.compiled()

    def compiled(self) -> Callable[Arguments, Result]:
        with _registering:
            if self._compiled is None:
                self._compiled = _compile(self.interpreted)
            return self._compiled


def _compile(entry: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    import numba
    from numba.extending import register_jitable

    assert isinstance(entry, FunctionType)
    callees, digest = _dependencies(entry)
    for callee in callees - _registered:
        register_jitable(error_model="numpy", no_cfunc_wrapper=True, **_numba_options[callee])(callee)
        _registered.add(callee)
    # numba notices changes only in the entry's own file. It files its cache under the function's
    # name, so the name carries a digest of everything that the entry reaches.
    renamed = FunctionType(entry.__code__, entry.__globals__, entry.__name__)
    renamed.__qualname__ = f"{entry.__name__}_{digest}"
    compiled: Callable[Arguments, Result] = numba.njit(nogil=True, cache=True, error_model="numpy")(renamed)
    return compiled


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
                if value not in callees:
                    callees.add(value)
                    waiting.append(value)
            elif isinstance(value, type) and value.__module__.startswith("treetutor."):
                files.add(inspect.getfile(value))
            elif isinstance(value, int | float):
                constants.add(repr(value))
    sources = sorted(Path(file).read_bytes() for file in files)
    return callees, hashlib.sha256(repr((sources, sorted(constants))).encode()).hexdigest()[:12]
