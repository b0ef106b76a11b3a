"""Checkpoints: places in long work where a caller may pause or cancel it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import partial

from treetutor.jit.interrupts import defer_errors_of, raise_if_interrupted

_listener: ContextVar[Callable[[], None]] = ContextVar("listener", default=lambda: None)
_listens_to_compiler = ContextVar("listens_to_compiler", default=False)
# How much a kernel may read between checkpoints: about a tenth of a second's worth.
CELLS_BETWEEN_CHECKPOINTS = 20_000_000


def checkpoint() -> None:
    _listener.get()()


def compiler_checkpoint() -> None:
    raise_if_interrupted()
    if _listens_to_compiler.get():
        checkpoint()


@contextmanager
def at_checkpoints(listener: Callable[[], None], *, while_compiling: bool = False) -> Iterator[None]:
    """Within this, and on this thread, each checkpoint calls `listener`. It may wait, or raise.

    One that is also called `while_compiling` must not wait, since numba's lock is held, nor raise an
    `Exception`, which numba would take for a fault in the kernel.
    """
    token, compiler_token = _listener.set(listener), _listens_to_compiler.set(while_compiling)
    try:
        yield
    finally:
        _listener.reset(token)
        _listens_to_compiler.reset(compiler_token)


def deferring_cancellation() -> AbstractContextManager[None]:
    """Within this and `deferring_interrupts`, what a checkpoint raises is put off like an interrupt."""
    return at_checkpoints(partial(defer_errors_of, _listener.get()))
