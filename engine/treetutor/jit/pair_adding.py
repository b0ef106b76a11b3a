"""Adding two numbers to two sums in one instruction. It nearly halves the time to fill a histogram."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from treetutor.jit.compiling import compiled_as

Pairs = NDArray[np.complex128]


def _one_instruction(sums: Any, index: Any, first: Any, second: Any) -> Callable[..., None]:
    from llvmlite import ir
    from numba import types
    from numba.extending import intrinsic

    pair_type = ir.VectorType(ir.DoubleType(), 2)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        cells = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        cell = builder.gep(builder.bitcast(cells, pair_type.as_pointer()), [arguments[1]])
        pair = pair_type(None)
        for lane, number in enumerate(arguments[2:]):
            pair = builder.insert_element(pair, number, ir.IntType(32)(lane))
        builder.store(builder.fadd(builder.load(cell, align=8), pair), cell, align=8)

    signature = types.void(sums, types.intp, types.float64, types.float64)
    add = intrinsic(lambda context, sums, index, first, second: (signature, emit))

    def add_pair(sums: Any, index: Any, first: Any, second: Any) -> None:
        add(sums, index, first, second)

    return add_pair


@compiled_as(_one_instruction)
def add_pair(sums: Pairs, index: int, first: float, second: float) -> None:
    """Add to both parts of `sums[index]`. `sums` must be contiguous, and `index` not negative."""
    sums[index] += complex(first, second)
