"""A fitted model with what every export format needs."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from treetutor.c50.voting import VotingModel
from treetutor.data.parsing.values.dates import this_year
from treetutor.data.parsing.values.labels import case_matters
from treetutor.data.parsing.values.numbers import typical_size
from treetutor.data.schema import Attribute, Flags, Schema
from treetutor.data.table import Column, Table
from treetutor.ensembles.ensemble import Ensemble, classes_in
from treetutor.growing.settings import Settings
from treetutor.properties import cached_property
from treetutor.pruning.learning import Learned
from treetutor.pruning.roles import checked_roles
from treetutor.pruning.settings import Pruning
from treetutor.pruning.steps import Steps
from treetutor.tree.tree import Tree


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted tree with its settings, and the reader's `columns` if the table came through it.

    `labels` are the classes in their own type, if an estimator knows it, with None for a class that no row
    had. `learned` and `frame` hold the training rows. They are never saved, so an opened model lacks them.
    """

    tree: Tree
    settings: Settings
    pruning: Pruning = field(default_factory=Pruning)
    columns: tuple[Column, ...] = ()
    labels: tuple[Any, ...] = ()
    learned: Learned | None = None
    frame: pd.DataFrame | None = None
    voters: VotingModel | None = None  # C5.0's rule set or boosted trees, which answer in the tree's place

    @classmethod
    def of(cls, learned: Learned, table: Table | None = None) -> "Model":
        columns, frame = (table.columns, table.frame) if table else ((), None)
        voters = None if isinstance(learned.predictor, Tree) else learned.predictor
        return cls(learned.tree, learned.settings, learned.pruning, columns, (), learned, frame, voters)

    @property
    def predictor(self) -> Tree | VotingModel:
        return self.voters or self.tree

    @property
    def training(self) -> Learned:
        if self.learned is None:
            raise ValueError(
                "A saved model holds no training rows, which the calculation needs. Fit it again."
            )
        return self.learned

    @property
    def known_classes(self) -> Flags:
        return classes_in([self.tree])

    @cached_property
    def columns_to_read(self) -> tuple[Column, ...]:
        """What `read_like` needs to read a second file."""
        return _with_sizes(columns_to_read(self.tree.schema, self.columns), [self.tree])


@dataclass(frozen=True, eq=False)
class EnsembleModel:
    """A fitted ensemble, with `columns` and `labels` as in `Model`."""

    ensemble: Ensemble
    columns: tuple[Column, ...] = ()
    labels: tuple[Any, ...] = ()

    @property
    def predictor(self) -> Ensemble:
        return self.ensemble

    @property
    def known_classes(self) -> Flags:
        return self.ensemble.known_classes

    @cached_property
    def columns_to_read(self) -> tuple[Column, ...]:
        return _with_sizes(columns_to_read(self.ensemble.schema, self.columns), self.ensemble.trees)

    def member(self, number: int) -> Model:
        """One of the trees as a model of its own, for the formats that show a single tree."""
        replay = self.ensemble.replay(number)
        # Not through `learn`, which would take the member's weights for a user's and rescale them.
        table, steps = replay.table, Steps.starting_from(replay.tree)
        roles = checked_roles(table, None)
        return Model.of(Learned(table, replay.settings, Pruning(), roles, table.weights, steps))


AnyModel = Model | EnsembleModel


def columns_to_read(schema: Schema, recorded: Sequence[Column]) -> tuple[Column, ...]:
    """The reader's records, with only the attributes in use. Without records, the schema has to do."""
    if recorded:
        # A column that only said which rows train is no attribute, and a second file need not have it.
        names = set(schema.names)
        return tuple(replace(column, used=column.name in names) for column in recorded)
    target = Attribute(schema.target, "number" if schema.is_regression else "category", schema.classes)
    return (*map(_column_for, schema.attributes), replace(_column_for(target), used=False))


def _column_for(attribute: Attribute) -> Column:
    name, kind, labels = attribute.name, attribute.kind, attribute.levels
    return Column(name, kind, labels=labels, merge_labels=not case_matters(labels), last_year=this_year())


def _with_sizes(columns: Sequence[Column], trees: Sequence[Tree]) -> tuple[Column, ...]:
    """Fill in each numeric column's typical size from the thresholds, where the reader did not record it."""
    names = trees[0].schema.names
    attributes, thresholds = (
        np.concatenate([tree.arrays.tests[name] for tree in trees]) for name in ("attribute", "threshold")
    )
    by_attribute = pd.Series(thresholds).groupby(attributes).indices
    sizes = {name: typical_size(thresholds[by_attribute.get(index, [])]) for index, name in enumerate(names)}
    return tuple(
        replace(column, typical_size=column.typical_size or sizes.get(column.name))
        if column.kind == "number"
        else column
        for column in columns
    )
