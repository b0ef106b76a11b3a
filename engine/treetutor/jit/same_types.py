"""Calling a kernel many times without numba's check of the types, which for the grower takes 25 µs."""

from collections.abc import Callable
from functools import partial
from typing import Any, Generic, cast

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
        # A single call would not repay looking for the code.
        if self._was_called and self._kernel.is_compiled:
            # If the kernel has only one compiled version, that is the one which these arguments have passed.
            dispatcher = cast(Any, self._kernel.compiled()).__wrapped__
            if len(signatures := dispatcher.signatures) == 1:
                self._unchecked = deferring_interrupts()(dispatcher.get_overload(signatures[0]))
        self._was_called = True
        return result
