"""One imported tree beside the rows that were given: which rows reach a node, and how we score its splits."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from treetutor.data.encoded import EncodedTable, table_of
from treetutor.data.schema import Attribute, Floats, Integers, Schema
from treetutor.ensembles.ensemble import MemberInputs
from treetutor.ensembles.newton.trees import SMALLEST_HESSIAN, newton_member
from treetutor.ensembles.routing import end_nodes
from treetutor.ensembles.settings import NewtonSettings
from treetutor.growing.settings import Settings
from treetutor.importers.model import ImportedModel
from treetutor.importers.stored import TrainingSettings
from treetutor.properties import cached_property
from treetutor.text.messages import tr
from treetutor.tree.tree import Tree


class OfferedAttribute(NamedTuple):
    """An attribute as it is offered to the grower. Its missing values are put on the side `missing`."""

    attribute: int
    missing: int | None = None


@dataclass(frozen=True, eq=False)
class MemberRows:
    """The rows with the weights and targets of one tree. In gradient boosting the targets are −g."""

    tree: Tree
    training: TrainingSettings
    table: EncodedTable
    hessians: Floats

    @cached_property
    def leaf_of_row(self) -> Integers:
        return end_nodes(self.tree, self.table.values)

    def rows_at(self, node: int) -> Integers:
        nodes, at = self.tree.nodes, self.leaf_of_row.copy()
        while (is_below := nodes["depth"][at] > nodes["depth"][node]).any():
            at[is_below] = nodes["parent"][at[is_below]]
        return np.flatnonzero((at == node) & (self.table.weights > 0))

    def sums(self, amounts: Floats) -> Floats:
        """For each node, the sum of its rows' amounts."""
        nodes = self.tree.nodes
        sums = np.bincount(self.leaf_of_row, amounts, len(nodes))
        for depth in range(self.tree.depth, 0, -1):
            level = slice(*np.searchsorted(nodes["depth"], [depth, depth + 1]))
            np.add.at(sums, nodes["parent"][level], sums[level].copy())
        return np.asarray(sums, np.float64)

    @cached_property
    def recounted(self) -> Tree:
        """The tree with these rows' totals in its nodes. Only a numeric target gets its impurities."""
        table, nodes = self.table, self.tree.nodes.copy()
        nodes["weight"], classes = self.sums(table.weights), range(len(table.schema.classes))
        amounts = [table.targets == code for code in classes] or [table.targets]
        tallies = np.column_stack([self.sums(table.weights * each) for each in amounts])
        if not classes:
            sizes, centre = np.maximum(nodes["weight"], 1e-300), table.targets.mean()
            squares = self.sums(table.weights * (table.targets - centre) ** 2)
            nodes["impurity"] = np.maximum(squares / sizes - (tallies[:, 0] / sizes - centre) ** 2, 0)
        arrays = self.tree.arrays._replace(nodes=nodes, tallies=tallies)
        return Tree(table.schema, arrays, self.tree.criterion, is_weighted=bool((table.weights % 1).any()))

    def search(self, node: int, with_candidates: bool = True) -> tuple[MemberInputs, list[OfferedAttribute]]:
        """What our grower needs to score a node. The last column is the library's branch for each row.

        The libraries try missing values on either side, so an attribute that has some is offered twice.
        """
        rows, offered = self.rows_at(node), []
        for index, attribute in enumerate(self.table.schema.attributes * with_candidates):
            cells = self.table.values[index, rows]
            if not 0 < np.isnan(cells).sum() < len(cells):
                offered.append((OfferedAttribute(index), attribute.levels, cells))
            elif attribute.is_category:
                levels = (*attribute.levels, "\0")
                offered.append(
                    (OfferedAttribute(index, 1), levels, np.nan_to_num(cells, nan=len(levels) - 1))
                )
            else:
                far = 2 * np.nanmax(np.abs(cells)) + 1
                offered += [
                    (OfferedAttribute(index, at), (), np.nan_to_num(cells, nan=far * (2 * at - 1)))
                    for at in (1, 0)
                ]
        branches = np.isin(rows, self.rows_at(self.tree.children(node)[1])).astype(np.float64)
        columns, all_levels, values = zip(*offered, (OfferedAttribute(-1), (), branches), strict=True)
        attributes = (
            Attribute(str(at), "category" if own else "number", own) for at, own in enumerate(all_levels)
        )
        schema = replace(self.table.schema, attributes=tuple(attributes))
        table = table_of(schema, np.array(values), self.table.targets[rows], self.table.weights[rows])
        return self._inputs(table, self.hessians[rows]), list(columns)

    def _inputs(self, table: EncodedTable, hessians: Floats) -> MemberInputs:
        given = self.training
        if given.criterion != "newton":
            least = given.min_samples_leaf
            settings = Settings("cart", given.criterion, 1, min_samples_leaf=least, surrogates=False)
            return MemberInputs(table, settings)
        newton = NewtonSettings(
            max_depth=1,
            cuts="every",
            reg_lambda=given.reg_lambda,
            reg_alpha=given.reg_alpha,
            # Single-precision sums may pass a minimum that ours just miss.
            min_child_weight=given.min_child_weight * (1 - 1e-6),
        )
        return newton_member(table, -table.targets, hessians, newton)


def possible_rows(model: ImportedModel, number: int) -> list[MemberRows]:
    """The given rows as this tree may have seen them. There are none if we lack its criterion or its loss."""
    table, training = model.table, model.stored.training
    if table is None or not training.criterion or (model.fits_residuals and not training.loss):
        return []
    options = model.row_weights(model, table, number) if model.row_weights else [table.weights]
    found = []
    for weights in filter(np.any, options):
        weighted, hessians = table.with_weights(weights), np.ones(table.n_rows)
        if model.fits_residuals:
            residuals, hessians = _derivatives(model, weighted, number)
            weighted = replace(
                weighted, schema=Schema(table.schema.attributes, tr("Residual")), targets=residuals
            )
        found.append(MemberRows(model.trees[number], training, weighted, hessians))
    return found


def _derivatives(model: ImportedModel, table: EncodedTable, number: int) -> tuple[Floats, Floats]:
    """Each row's −g and h at the start of the tree's round."""
    stored, own = model.stored, model.stored.trees[number]
    n_before = sum(tree.round < own.round for tree in stored.trees)
    scores = model.totals(table.values, n_before) if n_before else model.starting_totals(table.n_rows)
    targets = table.targets[:, None]
    if stored.classes:
        targets = (targets == np.array(model.classes_of_totals)).astype(np.float64)
    if not n_before and stored.training.start_in_first_round:
        means = np.average(targets, 0, table.weights)
        shares = means.clip(1e-15, 1 - 1e-15)
        scores += {"logistic": logit(shares) / stored.scale, "softmax": np.log(shares)}.get(
            stored.link, means
        )
    predicted = model.outputs_from(scores, n_before)[
        :, model.classes_of_totals[own.column] if stored.classes else 0
    ]
    residuals = stored.scale * (targets[:, own.column] - predicted)
    if not stored.classes:
        return residuals, np.ones(table.n_rows)
    curvatures = stored.training.hessian_factor * stored.scale**2 * predicted * (1 - predicted)
    return residuals, np.maximum(curvatures, SMALLEST_HESSIAN)
