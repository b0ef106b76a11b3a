"""What is known about each function that numba may compile, and about all that it calls. Needs no numba."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from functools import cache
from types import CodeType, FunctionType
from typing import Any

import numpy as np

AnyFunction = Callable[..., Any]


@dataclass
class Jitable:
    """How to compile one function."""

    function: AnyFunction
    options: dict[str, Any] = field(default_factory=dict)  # numba's
    is_entry: bool = False  # Python calls it compiled, and it is cached on disk
    choose: AnyFunction | None = None  # for the arguments' types, gives the function to compile instead


# By the object that callers name: the function itself, or for a hot function its kernel.
marks: dict[int, Jitable] = {}


def mark_of(function: AnyFunction) -> Jitable:
    return marks.setdefault(id(function), Jitable(function))


def callees_of(function: AnyFunction) -> dict[str, Jitable]:
    """The marked functions that this one calls directly, by the names that it knows them by."""
    return {name: marks[id(value)] for name, value in _globals_of(function) if id(value) in marks}


@cache
def reached_from(function: AnyFunction) -> tuple[AnyFunction, ...]:
    """The function, and all that is compiled with it."""
    if choose := mark_of(function).choose:
        return (choose, *(value for _, value in _globals_of(choose) if isinstance(value, FunctionType)))
    below = (each for callee in callees_of(function).values() for each in reached_from(callee.function))
    return tuple(dict.fromkeys([function, *below]))


@cache
def code_size(function: AnyFunction) -> int:
    """The bytes of bytecode that are compiled with the function."""
    return sum(len(each.__code__.co_code) for each in reached_from(function))


def digest(function: AnyFunction) -> str:
    """A digest of the code, options, constants and types that are compiled with the function."""
    return hashlib.sha256("".join(map(_description, reached_from(function))).encode()).hexdigest()[:12]


@cache
def _description(function: AnyFunction) -> str:
    code = [
        (each.co_code, each.co_names, [repr(c) for c in each.co_consts if not isinstance(c, CodeType)])
        for each in _code_objects(function.__code__)
    ]
    values = [*(value for _, value in _globals_of(function)), *function.__annotations__.values()]
    return repr((code, function.__defaults__, mark_of(function).options, [*map(_constant, values)]))


def _constant(value: object) -> object:
    """What compiled code would freeze of a global value."""
    if isinstance(value, type) and issubclass(value, Enum):
        return list(value)
    if isinstance(value, type) and issubclass(value, tuple) and hasattr(value, "_fields"):
        fields = [(name, _constant(kind)) for name, kind in value.__annotations__.items()]
        return value.__module__, fields, getattr(value, "_field_defaults", None)
    if isinstance(value, tuple | np.ndarray):
        return [*map(_constant, value)]
    return value if isinstance(value, int | float | complex | str | np.dtype | np.generic) else None


def _globals_of(function: AnyFunction) -> list[tuple[str, object]]:
    assert isinstance(function, FunctionType)
    names = (name for code in _code_objects(function.__code__) for name in code.co_names)
    return [(name, function.__globals__[name]) for name in names if name in function.__globals__]


def _code_objects(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_objects(constant)
