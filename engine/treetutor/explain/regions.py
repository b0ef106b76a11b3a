"""What a tree predicts over one or two attributes, with the others treated as unknown."""

from dataclasses import dataclass

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats, Integers
from treetutor.tree.arrays import Gaps
from treetutor.tree.tree import Tree

_MOST_CELLS_ALONG = {1: 2000, 2: 130}
_MARGIN = 0.05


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


def attributes_by_use(tree: Tree) -> list[int]:
    """All attributes, the root's first, and then those whose splits remove most impurity."""
    inner = tree.nodes[tree.nodes["n_children"] > 0]
    removed = np.bincount(_tested(tree), inner["gain"] * inner["weight"], len(tree.schema.attributes))
    removed = removed.astype(np.float64)
    removed[_tested(tree)[:1]] = np.inf
    return [int(index) for index in np.argsort(-removed, kind="stable")]


def find_regions(tree: Tree, table: EncodedTable, axes: tuple[int, ...]) -> Regions:
    edges, exact = zip(
        *(_edges(tree, table, index, _MOST_CELLS_ALONG[len(axes)]) for index in axes), strict=True
    )
    centres = np.meshgrid(*(along[:-1] / 2 + along[1:] / 2 for along in edges))
    values = np.full((len(tree.schema.attributes), centres[0].size), np.nan)
    values[list(axes)] = [along.ravel() for along in centres]

    # An attribute off the axes must blend its branches, not be guessed by a surrogate or the larger side.
    nodes = tree.nodes.copy()
    nodes["n_tests"] = np.minimum(nodes["n_tests"], 1)
    blending = Tree(tree.schema, tree.arrays._replace(nodes=nodes, gaps=Gaps.FRACTIONS), tree.measure)
    outputs, shape = blending.predict_outputs(values), np.atleast_2d(centres[0]).shape
    tested = set(_tested(tree).tolist())
    return Regions(
        axes=axes,
        edges=list(edges),
        outputs=outputs.reshape(*shape, -1),
        predictions=tree.decide(outputs).reshape(shape),
        not_shown=[index for index in attributes_by_use(tree) if index in tested and index not in axes],
        is_exact=all(exact),
    )


def _tested(tree: Tree) -> Integers:
    attributes: Integers = tree.arrays.tests["attribute"][
        tree.nodes["first_test"][tree.nodes["n_children"] > 0]
    ]
    return attributes


def _edges(tree: Tree, table: EncodedTable, index: int, most_cells: int) -> tuple[Floats, bool]:
    attribute = tree.schema.attributes[index]
    if attribute.is_category:
        return np.arange(len(attribute.levels) + 1, dtype=np.float64) - 0.5, True
    known = table.values[index][~np.isnan(table.values[index])]
    low, high = (known.min(), known.max()) if len(known) else (0.0, 0.0)
    margin = _MARGIN * ((high - low) or abs(low) or 1)
    splits = tree.arrays.tests[tree.nodes["first_test"][tree.nodes["n_children"] > 0]]
    cuts = np.unique(splits["threshold"][splits["attribute"] == index])
    if len(cuts) >= most_cells:
        return np.linspace(low - margin, high + margin, most_cells + 1).astype(np.float64), False
    return np.concatenate(([low - margin], cuts, [high + margin])), True
