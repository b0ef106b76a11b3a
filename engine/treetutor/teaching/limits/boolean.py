"""Boolean functions as truth tables, and the size of the tree that each needs."""

from collections.abc import Callable
from functools import cache
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from treetutor.data.encoded import EncodedTable, table_of
from treetutor.data.schema import Attribute, Flags, Integers, Schema
from treetutor.data.translation import Translation
from treetutor.explain.scores import leaf_count, row_count
from treetutor.growing.grower import grow
from treetutor.growing.settings import Settings
from treetutor.text.messages import Message, tr
from treetutor.tree.tree import Tree

FEWEST_INPUTS, MOST_INPUTS = 2, 7


class BooleanFunction(NamedTuple):
    """A Boolean function. `of` takes `inputs[input, row]`, and the M that only M-of-N reads."""

    title: Message
    means: Message
    of: Callable[[Integers, int], Flags]


FUNCTIONS = {
    "and": BooleanFunction(
        Message("AND"),
        Message("The output is true when every input is 1."),
        lambda inputs, _: inputs.min(axis=0) == 1,
    ),
    "or": BooleanFunction(
        Message("OR"),
        Message("The output is true when at least one input is 1."),
        lambda inputs, _: inputs.max(axis=0) == 1,
    ),
    "xor": BooleanFunction(
        Message("XOR"),
        Message("The output is true when A and B differ."),
        lambda inputs, _: inputs[0] != inputs[1],
    ),
    "parity": BooleanFunction(
        Message("Parity"),
        Message("The output is true when an odd number of inputs are 1."),
        lambda inputs, _: inputs.sum(axis=0) % 2 > 0,
    ),
    "majority": BooleanFunction(
        Message("Majority"),
        Message("The output is true when more than half of the inputs are 1."),
        lambda inputs, _: 2 * inputs.sum(axis=0) > len(inputs),
    ),
    "m_of_n": BooleanFunction(
        Message("M-of-N"),
        Message("The output is true when at least M inputs are 1."),
        lambda inputs, m: inputs.sum(axis=0) >= m,
    ),
}


def all_inputs(n_inputs: int) -> Integers:
    """Every combination of inputs, as `[input, row]`, with the rows counting up in binary."""
    return np.indices((2,) * n_inputs).reshape(n_inputs, -1)


def outputs_of(function: str, n_inputs: int, m: int = 2) -> Flags:
    return FUNCTIONS[function].of(all_inputs(n_inputs), m)


def boolean_table(inputs: Integers, outputs: Flags) -> EncodedTable:
    attributes = tuple(Attribute(name, "category", ("0", "1")) for name in ascii_uppercase[: len(inputs)])
    values = np.ascontiguousarray(inputs, np.float64)
    target, classes = tr("Output"), (tr("False"), tr("True"))
    # The original names decide which class has the first colour.
    names = Translation(labels=((target, "False", classes[0]), (target, "True", classes[1])))
    return table_of(Schema(attributes, target, classes, names), values, outputs.astype(np.float64), None)


def truth_table(outputs: Flags) -> EncodedTable:
    return boolean_table(all_inputs(len(outputs).bit_length() - 1), outputs)


def multiplexer(n_address: int) -> EncodedTable:
    """The truth table in which the first inputs, read in binary, say which of the others is the output."""
    inputs = all_inputs(n_address + 2**n_address)
    address = 2 ** np.arange(n_address)[::-1] @ inputs[:n_address]
    return truth_table(inputs[n_address + address, np.arange(inputs.shape[1])] == 1)


def tree_for(outputs: Flags) -> Tree:
    return grow(truth_table(outputs), Settings("id3"))


@cache
def leaves_as_inputs_grow(function: str, m: int = 2) -> dict[int, int]:
    sizes = range(FEWEST_INPUTS, MOST_INPUTS + 1)
    return {n_inputs: tree_for(outputs_of(function, n_inputs, m)).n_leaves for n_inputs in sizes}


def size_conclusion(tree: Tree) -> str:
    n_rows = round(tree.weight(0))
    if tree.n_leaves == 1:
        return tr("All {n} rows have the same output, so the tree is a single leaf.", n=n_rows)
    if tree.n_leaves == n_rows:
        return tr(
            "The tree has one leaf for each of the {n} rows, so it is no smaller than the truth table.",
            n=n_rows,
        )
    return tr(
        "The truth table has {rows}, but the tree has only {leaves}. A branch can end early when the "
        "remaining inputs cannot change the output.",
        rows=row_count(n_rows),
        leaves=leaf_count(tree.n_leaves),
    )
