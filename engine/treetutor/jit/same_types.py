"""Calling a kernel many times without numba's check of the types, which for the grower takes 25 µs."""

from collections.abc import Callable
from functools import partial
from typing import Generic

from treetutor.jit.compiling import Arguments, Kernel, Result
from treetutor.jit.interrupts import deferring_interrupts


class SameTypes(Generic[Arguments, Result]):
    """A kernel for one caller, who must keep each argument's type, and each array's layout, the same."""

    def __init__(self, kernel: Kernel[Arguments, Result]) -> None:
        self._kernel, self._was_called = kernel, False
        self._unchecked: Callable[Arguments, Result] | None = None

    def sized_for(self, cells: int) -> Callable[Arguments, Result]:
        return self._unchecked or partial(self._call_checked, cells)

    def _call_checked(self, cells: int, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        result = self._kernel.sized_for(cells)(*args, **kwargs)
        # Finding the code takes as long as ten checks, which a single call would not repay.
        if self._was_called and self._kernel.is_compiled:
            from treetutor.jit.dispatchers import code_for

            self._unchecked = deferring_interrupts()(code_for(self._kernel.interpreted, args))
        self._was_called = True
        return result
