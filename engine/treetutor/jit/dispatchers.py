"""Handing marked functions to numba, each once. Imported only when a job may need compiled code."""

import threading
from contextlib import nullcontext, suppress
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from numba import extending, typeof, types
from numba.core import event
from numba.core.registry import CPUDispatcher

from treetutor.jit.cache_files import CacheFiles
from treetutor.jit.cancelling import compiler_checkpoint
from treetutor.jit.marks import AnyFunction, Jitable, callees_of, digest, mark_of

_callables: dict[AnyFunction, Any] = {}
_lock = threading.RLock()


class Dispatcher(CPUDispatcher):  # type: ignore[misc]
    """A function that is not compiled again for each constant argument, or each width of integer."""

    files: CacheFiles | None = None

    def get_call_template(self, args: Any, kws: dict[str, Any]) -> Any:
        keywords = {name: _general(kind) for name, kind in kws.items()}
        return super().get_call_template(tuple(map(_general, args)), keywords)


def _general(kind: Any) -> Any:
    return types.int64 if isinstance(kind, types.Integer) and kind.signed else types.unliteral(kind)


def dispatcher_of(function: AnyFunction, *, cached: bool = True) -> Any:
    """What numba calls for the function. Nothing is compiled or loaded until it is called."""
    with _lock:
        if function not in _callables:
            mark = mark_of(function)
            _callables[function] = _overloaded(mark) if mark.choose else _new_dispatcher(mark, cached)
        return _callables[function]


def compile_for(function: AnyFunction, arguments: tuple[object, ...]) -> Any:
    """The function's dispatcher, with its code for these arguments loaded or compiled."""
    dispatcher, signature = dispatcher_of(function), tuple(map(typeof, arguments))
    try:
        with dispatcher.files.locked() if dispatcher.files else nullcontext():
            dispatcher.compile(signature)
    except OSError:  # the disk is full
        with _lock:
            for known in [known for known in _callables if not mark_of(known).choose]:
                del _callables[known]
            dispatcher = dispatcher_of(function, cached=False)
        dispatcher.compile(signature)
    if dispatcher.files:
        dispatcher.files.record_checksums()
    return dispatcher


def _options(mark: Jitable) -> dict[str, Any]:
    # Each is named, since a function would inherit the others from its first caller.
    usual = {"_nrt": True, "forceinline": False, "fastmath": False, "error_model": "numpy", "nogil": False}
    return usual | {"no_cpython_wrapper": not mark.is_entry, "no_cfunc_wrapper": True} | mark.options


def _overloaded(mark: Jitable) -> AnyFunction:
    extending.overload(mark.function, jit_options=_options(mark), strict=False)(mark.choose)
    return mark.function


def _new_dispatcher(mark: Jitable, cached: bool) -> Dispatcher:
    function = mark.function
    assert isinstance(function, FunctionType)
    # A copy calls dispatchers, and the original stays plain Python. `register_jitable` would do that too,
    # but it compiles a function again for each caller that has other options.
    callees = {name: dispatcher_of(to.function, cached=cached) for name, to in callees_of(function).items()}
    copy = FunctionType(function.__code__, function.__globals__ | callees, None, function.__defaults__)
    if mark.is_entry:
        # numba notices changes only in the function's own file, but files its cache under this name.
        copy.__qualname__ = f"{function.__name__}_{digest(function)}"
    dispatcher = Dispatcher(copy, targetoptions={"nopython": True, **_options(mark)})
    if mark.is_entry and cached:
        with suppress(RuntimeError):  # no folder can be written to
            dispatcher.enable_caching()
            dispatcher.files = CacheFiles(dispatcher.stats.cache_path, copy.__qualname__)
            dispatcher.files.discard_unusable(Path(function.__code__.co_filename), numba.__version__)
    return dispatcher


class _BetweenPasses(event.Listener):  # type: ignore[misc]
    """Lets an interrupt stop numba between its passes, since compiling takes too long to wait for."""

    def on_start(self, started: event.Event) -> None:
        # A call back into Python is compiled while its kernel runs, where nothing may be raised.
        if started.data["module"] != "treetutor.jit.callbacks":
            compiler_checkpoint()

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:run_pass", _BetweenPasses())
