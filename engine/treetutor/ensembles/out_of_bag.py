"""Judging a forest by the training rows that each tree's sample left out."""

import math
from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Floats, Integers
from treetutor.ensembles.ensemble import mean_error
from treetutor.ensembles.forest import Forest
from treetutor.ensembles.routing import end_nodes, expect_routing


class OutOfBag(NamedTuple):
    """Out-of-bag results. An error covers the rows that some tree so far left out, and is NaN if none did."""

    errors: Floats  # after each tree
    n_rows: Integers  # that each error was measured on
    outputs: Floats  # for each row of the table, from the trees that left it out; NaN if none did
    n_trees: Integers  # that left each row out


def out_of_bag(forest: Forest) -> OutOfBag:
    table = forest.training
    expect_routing(table.n_rows * forest.n_rounds)
    totals, n_trees = forest.starting_totals(table.n_rows), np.zeros(table.n_rows, np.int64)
    outputs, predicted = np.full_like(totals, math.nan), np.zeros(table.n_rows)
    errors, n_rows = np.full(forest.n_rounds, math.nan), np.zeros(forest.n_rounds, np.int64)
    for number, tree in enumerate(forest.trees):
        rows = np.flatnonzero(forest.bootstrap(number).out_of_bag)
        totals[rows] += forest.additions(number)[end_nodes(tree, table.values_of(rows))]
        n_trees[rows] += 1
        outputs[rows] = totals[rows] / n_trees[rows, None]
        predicted[rows] = forest.decide(outputs[rows])
        n_rows[number] = np.count_nonzero(n_trees)
        if n_rows[number]:
            errors[number] = mean_error(table.schema, predicted, table.targets, table.weights * (n_trees > 0))
    return OutOfBag(errors, n_rows, outputs, n_trees)
