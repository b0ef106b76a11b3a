"""What a tree predicts over one or two attributes, with the others treated as unknown."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats, Records, Schema
from treetutor.tree.arrays import MissingPolicy
from treetutor.tree.tree import Tree, decide

_MAX_CELLS_ALONG = {1: 2000, 2: 130}
_MAX_VALUES = 4_000_000
_MARGIN = 0.05
_MAX_LEVELS_UNCROWDED = 15


@dataclass(frozen=True, eq=False)
class Regions:
    """A grid of cells: `outputs[up, across]` is the class shares or the mean, and `edges` bound the cells.

    The edges are the tree's own thresholds, unless there are too many and `is_exact` is false.
    """

    axes: tuple[int, ...]
    edges: list[Floats]
    outputs: Floats
    predictions: Floats
    not_shown: list[int]
    is_exact: bool

    @property
    def confidence(self) -> Floats:
        """For each cell, the largest class share, scaled from 0 for equal shares to 1 for certainty."""
        equal_share = 1 / self.outputs.shape[-1]
        return np.asarray((self.outputs.max(axis=-1) - equal_share) / max(1 - equal_share, 0.5))


class RegionGrid:
    """A grid over the `axes` with a row at each cell's centre. Other attributes are `elsewhere`."""

    def __init__(
        self,
        trees: Sequence[Tree],
        table: EncodedTable,
        axes: tuple[int, ...],
        elsewhere: Floats,
        max_along: int | None = None,
    ) -> None:
        splits, self._schema, self.axes = _splits(trees), table.schema, axes
        # Every cell holds a whole row, so a very wide table gets fewer.
        max_cells = min(
            max_along or _MAX_CELLS_ALONG[len(axes)],
            int((_MAX_VALUES / len(elsewhere)) ** (1 / len(axes))),
        )
        edges, exact = zip(*(_edges(splits, table, i, max_cells) for i in axes), strict=True)
        self.edges, self.is_exact = list(edges), all(exact)
        centres = np.meshgrid(*(along[:-1] / 2 + along[1:] / 2 for along in edges))
        self.values = np.repeat(elsewhere[:, None], centres[0].size, axis=1)
        self.values[list(axes)] = [along.ravel() for along in centres]
        self._shape = np.atleast_2d(centres[0]).shape
        tested = set(np.unique(splits["attribute"]).tolist()) - set(axes)
        self.not_shown = (
            [index for index in attributes_by_importance(*trees) if index in tested] if tested else []
        )

    def regions(self, outputs: Floats) -> Regions:
        """Make the regions from a model's class shares, or number, for each row of `values`."""
        is_number = not self._schema.classes or outputs.shape[1] != len(self._schema.classes)
        predictions = outputs[:, 0] if is_number else decide(self._schema, outputs)
        return Regions(
            axes=self.axes,
            edges=self.edges,
            outputs=outputs.reshape(*self._shape, -1),
            predictions=predictions.reshape(self._shape),
            not_shown=self.not_shown,
            is_exact=self.is_exact,
        )


def attributes_by_importance(*trees: Tree) -> list[int]:
    """Sort all attributes by the impurity that their splits remove. A lone tree's root comes first."""
    tested = _splits(trees)["attribute"]
    inner = np.concatenate([tree.nodes[tree.nodes["n_children"] > 0] for tree in trees])
    removed = np.bincount(tested, inner["gain"] * inner["weight"], len(trees[0].schema.attributes))
    removed = removed.astype(np.float64)
    if len(trees) == 1:
        removed[tested[:1]] = np.inf
    return [int(index) for index in np.argsort(-removed, kind="stable")]


def uncrowded_first(schema: Schema, by_use: list[int]) -> list[int]:
    """Move attributes of many values to the end, since they make a poor first picture."""
    return sorted(by_use, key=lambda index: len(schema.attributes[index].levels) > _MAX_LEVELS_UNCROWDED)


def find_regions(tree: Tree, table: EncodedTable, axes: tuple[int, ...]) -> Regions:
    grid = RegionGrid([tree], table, axes, np.full(len(tree.schema.attributes), np.nan))

    # An attribute off the axes must blend its branches, not be guessed by a surrogate or the larger side.
    nodes = tree.nodes.copy()
    nodes["n_tests"] = np.minimum(nodes["n_tests"], 1)
    arrays = tree.arrays._replace(nodes=nodes, missing_policy=MissingPolicy.FRACTIONS)
    return grid.regions(Tree(tree.schema, arrays, tree.criterion).predict_outputs(grid.values))


def _splits(trees: Sequence[Tree]) -> Records:
    return np.concatenate([tree.splits for tree in trees])


def _edges(splits: Records, table: EncodedTable, index: int, max_cells: int) -> tuple[Floats, bool]:
    attribute = table.schema.attributes[index]
    if attribute.is_category:
        return np.arange(len(attribute.levels) + 1, dtype=np.float64) - 0.5, True
    known = table.values[index][~np.isnan(table.values[index])]
    low, high = (known.min(), known.max()) if len(known) else (0.0, 0.0)
    margin = _MARGIN * ((high - low) or abs(low) or 1)
    cuts = np.unique(splits["threshold"][splits["attribute"] == index])
    if len(cuts) >= max_cells:
        return np.linspace(low - margin, high + margin, max_cells + 1).astype(np.float64), False
    return np.concatenate(([low - margin], cuts, [high + margin])), True
