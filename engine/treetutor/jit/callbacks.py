"""Calls from compiled code back into Python."""

from collections.abc import Callable
from typing import Any, TypeVar

from treetutor.jit.cancelling import checkpoint, deferring_cancellation
from treetutor.jit.interrupts import is_interrupted
from treetutor.jit.marks import AnyFunction, mark_of

Function = TypeVar("Function", bound=AnyFunction)


def in_python(result_type: Callable[..., Any]) -> Callable[[Function], Function]:
    """Mark a function that kernels call without compiling it. A call takes some tens of microseconds.

    `result_type` gives numba's type for the result, from the arguments' types.
    """

    def mark(function: Function) -> Function:
        def choose(*kinds: Any) -> AnyFunction:
            from numba import objmode

            kind = result_type(*kinds)

            def call(*arguments):  # type: ignore[no-untyped-def]
                with objmode(result=kind):
                    result = _call_from_kernel(function, arguments)
                return result  # noqa: RET504 (numba cannot return from within the block)

            return call

        mark_of(function).choose = choose
        return function

    return mark


def _call_from_kernel(function: AnyFunction, arguments: tuple[Any, ...]) -> Any:
    # An exception that passed through the kernel would leak its arrays.
    with deferring_cancellation():
        return function(*arguments)


def _boolean() -> Any:
    from numba import types

    return types.boolean


@in_python(_boolean)
def is_cancelled() -> bool:
    """A kernel's checkpoint: whether to return early. Under no compiled code, it raises like any other."""
    checkpoint()
    return is_interrupted()
