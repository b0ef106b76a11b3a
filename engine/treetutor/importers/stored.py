"""What another library stores about a model, in one form. Importers write it, and it is saved as it is."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, PlainSerializer, PlainValidator, model_validator

from treetutor.data.schema import Attribute, Floats, Integers, Schema
from treetutor.text.messages import Message, tr
from treetutor.tree.conditions import ABOVE_ALL

MAX_ATTRIBUTES, MAX_CLASSES = 100_000, 1000
SEVERAL_OUTPUTS = Message("a model with several outputs")
ONE_CLASS = Message("a boosted classifier that was trained on only one class")
RANKING = Message("a ranking model")

Link = Literal["identity", "exp", "logistic", "softmax", "mean", "samme", "median"]
# Why a library may not have tried a split.
Limit = Literal["attributes", "random", "bins", "constraints", "unknown"]


class UnsupportedModelError(ValueError):
    """Raised for a model that cannot be reproduced exactly, or a file that holds no model."""


def refusal(what: str | Message) -> UnsupportedModelError:
    return UnsupportedModelError(tr("TreeTutor cannot reproduce the predictions of {model}.", model=what))


def objective_refusal(name: str) -> UnsupportedModelError:
    return refusal(tr("a model with the objective `{name}`", name=name[:60]))


@contextmanager
def reading(library: str) -> Iterator[None]:
    """Turn whatever a damaged file makes a reader raise into one message."""
    try:
        yield
    except UnsupportedModelError:
        raise
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        damaged = tr("This {library} model is damaged or incomplete. Save it again.", library=library)
        raise UnsupportedModelError(damaged) from error


def _numbers(cells: Any) -> Floats:
    try:
        numbers = np.array(cells, np.float64)
    except (OverflowError, TypeError) as error:
        raise ValueError("numbers are needed") from error
    if not numbers.ndim or not (np.abs(numbers) <= ABOVE_ALL).all():
        raise ValueError("a list of finite numbers is needed")
    return numbers


_AS_LIST = PlainSerializer(lambda array: array.tolist())
Numbers = Annotated[Floats, PlainValidator(_numbers), _AS_LIST]
Indices = Annotated[
    Integers, PlainValidator(lambda cells: _numbers(cells).clip(-2, 2**31).astype(np.int64)), _AS_LIST
]
_Amount = Annotated[float, Field(ge=0)]


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class StoredTree(_Record):
    """One tree, as lists by node. The root is node 0, and a leaf's `left` is negative.

    `value` is a node's class shares or mean or, in gradient boosting, what it adds to the score `column`.
    `left_levels` has the categories that go left, for each node that splits on categories.
    """

    left: Indices
    right: Indices
    attribute: Indices
    threshold: Numbers
    missing_left: Indices
    size: Numbers
    value: Numbers
    gain: Numbers
    impurity: Numbers | None = None
    left_levels: dict[int, list[int]] = {}
    round: int = 0
    column: Annotated[int, Field(ge=0)] = 0
    weight: _Amount = 1.0  # in AdaBoost

    @model_validator(mode="after")
    def _check(self) -> Self:
        lists = self.left, self.right, self.attribute, self.threshold, self.missing_left, self.size, self.gain
        shapes = {each.shape for each in (*lists, self.left if self.impurity is None else self.impurity)}
        if shapes != {self.value.shape[:1]} or self.value.ndim != 2 or not self.size.size:
            raise ValueError("a tree needs one entry for each node")
        if self.size.min() < 0 or self.size[0] == 0:
            raise ValueError("a tree has no rows")
        return self


class TrainingSettings(_Record):
    """How the trees were grown, as far as the model records it. None is a criterion or loss that we lack."""

    criterion: Literal["gini", "entropy", "variance", "newton"] | None
    loss: Literal["squared_error", "log_loss"] | None = None
    limits: tuple[Limit, ...] = ()
    rows: Literal["all", "subsample", "bootstrap"] = "all"  # the last two are samples that were not kept
    min_samples_leaf: Annotated[int, Field(ge=1)] = 1
    min_child_weight: _Amount = 0.0
    reg_lambda: _Amount = 0.0
    reg_alpha: _Amount = 0.0
    hessian_factor: Annotated[float, Field(gt=0)] = 1.0
    start_in_first_round: bool = False  # LightGBM adds the initial prediction to its first leaves


class StoredModel(_Record):
    """A row's totals are `start` plus its leaves' values, and `link` turns `scale` × totals into outputs."""

    library: str
    title: str
    attributes: Annotated[tuple[Attribute, ...], Field(min_length=1, max_length=MAX_ATTRIBUTES)]
    has_names: bool
    target: str = "target"
    classes: Annotated[tuple[str, ...], Field(max_length=MAX_CLASSES)] = ()
    link: Link
    scale: float = 1.0
    start: tuple[float, ...] = ()  # empty unless it is gradient boosting
    tie_goes_to_second: bool = False
    single_precision: bool
    strict: bool = False
    size_is_cover: bool = False  # the sum of the rows' Hessians, and not of their weights
    training: TrainingSettings
    trees: Annotated[tuple[StoredTree, ...], Field(min_length=1)]

    @property
    def table_schema(self) -> Schema:
        return Schema(self.attributes, self.target, self.classes)

    @model_validator(mode="after")
    def _check(self) -> Self:
        n_classes, is_boosted = len(self.classes), self.link not in ("mean", "samme", "median")
        n_scores = n_classes if self.link == "softmax" else int(is_boosted)
        fits_link = {"logistic": n_classes in (0, 2), "mean": True}.get(
            self.link, bool(n_classes) == (self.link in ("softmax", "samme"))
        )
        width = 1 if is_boosted else max(n_classes, 1)
        if not fits_link or len(self.start) != n_scores:
            raise ValueError("its classes do not fit its link")
        if any(tree.value.shape[1] != width or tree.column >= max(n_scores, 1) for tree in self.trees):
            raise ValueError("a tree's values do not fit its classes")
        name_lists = self.table_schema.names, self.classes, *(each.levels for each in self.attributes)
        if any(len(set(names)) < len(names) for names in name_lists):
            raise ValueError("a name, class or category appears twice")
        return self


def attributes_named(
    names: list[str] | None, count: int, levels: dict[int, tuple[str, ...]]
) -> tuple[Attribute, ...]:
    """Describe a model's attributes. Those with `levels` are categorical, and nameless ones are x0, x1, …"""
    if count > MAX_ATTRIBUTES or (names and len(names) != count):
        raise ValueError("The number of attributes is wrong.")
    return tuple(
        Attribute(str(name), "category" if index in levels else "number", levels.get(index, ()))
        for index, name in enumerate(names or (f"x{index}" for index in range(count)))
    )


def numbered_classes(count: int) -> tuple[str, ...]:
    return tuple(map(str, range(min(count, MAX_CLASSES + 1))))


def set_bits(words: Any) -> list[int]:
    """The categories in a bit set of 32-bit words."""
    return np.flatnonzero(np.unpackbits(np.array(words, "<u4").view(np.uint8), bitorder="little")).tolist()
