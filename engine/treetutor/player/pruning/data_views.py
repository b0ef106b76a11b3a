"""What the data pane shows while a tree is pruned: its partition, and the rows that judge it."""

import numpy as np

from treetutor.data.schema import Flags, Integers
from treetutor.explain.growing.captions import brief_condition
from treetutor.explain.growing.reasons import prediction_text
from treetutor.explain.regions import find_regions
from treetutor.explain.scores import ROLE_TITLES
from treetutor.player.panes import charts
from treetutor.player.panes.data_pane import DataPane, Plot
from treetutor.player.panes.node_rows import RoutedRows
from treetutor.player.panes.partition import MAX_CELLS, tested_attribute
from treetutor.player.panes.treemap import Treemap
from treetutor.player.pruning.step_index import PruningStepIndex
from treetutor.player.story import DataView, NodeStyle, Picture, Timeline
from treetutor.properties import cached_property
from treetutor.pruning.learning import Learned
from treetutor.pruning.roles import Role
from treetutor.pruning.states import splits_of
from treetutor.pruning.steps import Stage
from treetutor.text.markup import escape, heading
from treetutor.text.messages import tr
from treetutor.tree.tree import Tree

_MAX_ROWS_TO_MARK, _MAX_LEAVES_DRAWN, _MAX_STAIRS, _LINES_FOR_ROWS = 320, 40, 300, 8
# The plot stays still, so that slivers are seen to go, unless a cell is too thin to see.
_SMALLEST_SHARE = 0.025
_STYLES: tuple[NodeStyle, ...] = ("hidden", "leaf", "test")


class PruningViews:
    """The data views of the steps of one `picture`, whose `tree` still has the pruned parts.

    `weighed` gives the node whose subtree is being compared with a leaf, at each step that has one.
    """

    def __init__(
        self,
        learned: Learned,
        timing: PruningStepIndex,
        tree: Tree,
        picture: Picture,
        weighed: dict[int, int],
    ) -> None:
        self._learned, self._timing, self._tree, self._picture = learned, timing, tree, picture
        self._table, self._steps = learned.table, picture.steps
        roles = set(learned.roles[learned.given_weights > 0].tolist())
        self._role = next(role for role in (Role.VALIDATION, Role.TEST, Role.TRAINING) if role in roles)
        self._held_out = self._rows_in(self._role)[: 0 if self._role == Role.TRAINING else None]
        self._pane = DataPane(self._table, tree, self._timeline, self._held_out, _SMALLEST_SHARE)
        # By step and node, whether the node is split. A tidied tree has numbers of its own.
        self._is_split = np.array([self._splits_at(step, weighed.get(step)) for step in self._steps])

    def view(self, step: int, node: int | None) -> DataView:
        """Show the partition at a step, with the cell of the `node` that the step is about."""
        outline = "own-cell" if self._timing.is_weighing(step) else "decided"
        if not self._has_plot:
            title = heading(tr("Leaves of the tree")).html
            view = self._treemap.view(title, node, outline)
            rows = DataView() if node is None else self._rows_by_leaf(step, node)
            shades = self._pane.shades() if self._table.schema.is_regression else ""
            return rows._replace(html=view.html + shades + rows.html, partition=view.partition)
        if node is None:
            return self._pane.whole(self._key(), lambda plot: self._marks(step, plot, self._held_out))
        here = self._all_rows.at(node).rows
        column = tested_attribute(self._tree, node)
        plot = self._pane.scatter(node, here, column)
        shapes = charts.rectangle(*self._pane.box(node, plot), f'class="{outline}"')
        if self._tree.n_nodes > MAX_CELLS:
            shapes = self._small_cells(step, node, plot) + shapes
        marks = self._marks(step, plot, np.intersect1d(here, self._held_out))
        return plot.needs._replace(html=self._key() + plot.html(shapes, marks) + plot.remark)

    def _rows_in(self, role: Role) -> Integers:
        return np.flatnonzero((self._learned.roles == role) & (self._learned.given_weights > 0))

    def _splits_at(self, step: int, weighed: int | None) -> Flags:
        if step > self._timing.last:
            return np.asarray(self._tree.nodes["n_children"] > 0)
        is_split = splits_of(self._timing.tree_at(step), self._learned.steps)[self._tree.nodes["origin"]]
        if weighed is not None:
            is_split[weighed] = True
        return np.asarray(is_split)

    def _timeline(self, node: int) -> Timeline:
        is_there = self._is_split[:, self._tree.parent(node)] if node else np.full(len(self._steps), True)
        states = is_there * (1 + self._is_split[:, node])
        changes = np.flatnonzero(np.diff(states, prepend=0)).tolist()
        return [(self._steps[at], _STYLES[states[at]]) for at in changes]

    def _leaves(self, step: int, top: int) -> list[int]:
        """List the leaves that a node has at a step, from left to right."""
        is_split, leaves, waiting = self._is_split[step - self._steps.start], [], [top]
        while waiting:
            node = waiting.pop()
            if is_split[node] and not self._tree.is_leaf(node):
                waiting += reversed(self._tree.children(node))
            else:
                leaves.append(node)
        return leaves

    @cached_property
    def _has_plot(self) -> bool:
        """Whether every split of the full tree can be drawn on a scatter plot."""
        tested, attributes = self._learned.grown.tested_attributes, self._table.schema.attributes
        if not tested or any(attributes[index].is_category for index in tested):
            return False
        return len(self._pane.plot(0, self._pane.rows.rows, tested[0]).columns) == 2 and (
            self._pane.main_column(0) is not None
        )

    @cached_property
    def _all_rows(self) -> RoutedRows:
        return RoutedRows(self._table, self._tree, self._pane.rows.rows)

    def _key(self) -> str:
        entries = {"filled": str(ROLE_TITLES[Role.TRAINING])}
        if len(self._held_out):
            entries["hollow"] = str(ROLE_TITLES[self._role])
            entries |= {"wrong": tr("Misclassified")} if self._marks_errors else {}
        spans = (f'<span class="{kind}">{escape(name)}</span>' for kind, name in entries.items())
        return f'<div class="row-key">{"".join(spans)}</div>'

    @cached_property
    def _marks_errors(self) -> bool:
        """Rows are marked where they have a place of their own, and are not too many."""
        schema = self._table.schema
        return bool(schema.classes) and len(schema.numeric) > 1 and len(self._held_out) <= _MAX_ROWS_TO_MARK

    def _marks(self, step: int, plot: Plot, rows: Integers) -> str:
        is_trial = self._timing.is_stopping_early(step) and self._timing.is_weighing(step)
        if step > self._timing.last:
            tree = self._tree
        else:
            tree = self._timing.tree_on_trial(step) if is_trial else self._timing.tree_at(step)
        return (
            self._stairs(tree, plot) if tree.schema.is_regression else self._misclassified(tree, plot, rows)
        )

    def _stairs(self, tree: Tree, plot: Plot) -> str:
        """Join the steps of a regression on one attribute, to show how they follow the noise."""
        if tree.tested_attributes != [plot.columns[0]] or tree.n_leaves > _MAX_STAIRS:
            return ""
        if plot.columns[1] != self._pane.rows.target:
            return ""
        regions = find_regions(tree, self._table, plot.columns[:1])
        across = np.repeat(plot.x.percent(regions.edges[0]), 2)[1:-1].clip(-1, 101)
        up = np.repeat(plot.y.percent(regions.predictions[0]), 2)
        line = charts.line([*zip(across.tolist(), up.tolist(), strict=True)], "stairs")
        return f'<svg viewBox="0 0 100 100" preserveAspectRatio="none">{line}</svg>'

    def _misclassified(self, tree: Tree, plot: Plot, rows: Integers) -> str:
        """Cross the held-out rows that the tree in the picture gets wrong."""
        if not self._marks_errors or not len(rows):
            return ""
        wrong = rows[tree.predict(self._table.values_of(rows)) != self._table.targets[rows]]
        across, up = (
            axis.percent(self._pane.rows.values(column, wrong)).tolist()
            for axis, column in zip((plot.x, plot.y), plot.columns, strict=True)
        )
        places = [(x, y) for x, y in zip(across, up, strict=True) if 0 <= x <= 100 and 0 <= y <= 100]
        return "".join(charts.dot(x, y, "wrong") for x, y in places)

    def _small_cells(self, step: int, node: int, plot: Plot) -> str:
        """Draw a node's deeper leaves, which the partition of a very large tree leaves out."""
        shapes = []
        drawn = {node, *self._tree.children(node)}
        for leaf in [one for one in self._leaves(step, node) if one not in drawn][:_MAX_LEAVES_DRAWN]:
            (left, bottom, right, top), value = self._pane.box(leaf, plot), self._tree.node_predictions[leaf]
            if self._table.schema.is_regression:
                shapes.append(charts.line([(x, plot.y.percent(float(value))) for x in (left, right)], "mean"))
            else:
                paint = f'class="cell" data-style="leaf" fill="{self._pane.colour_of(value)}"'
                shapes.append(charts.rectangle(left, bottom, right, top, paint))
        return "".join(shapes)

    @cached_property
    def _treemap(self) -> Treemap:
        tree = self._tree
        heaviest = np.lexsort((tree.nodes["depth"], -tree.nodes["weight"]))[: MAX_CELLS // 2].tolist()
        return Treemap(tree, {*heaviest, *self._picture.parents}, self._timeline, self._pane.colour_of)

    @cached_property
    def _judges(self) -> dict[Role, RoutedRows]:
        roles = {Role.TRAINING, self._role} - {Role.TEST}
        return {role: RoutedRows(self._table, self._tree, self._rows_in(role)) for role in roles}

    def _rows_by_leaf(self, step: int, node: int) -> DataView:
        """Show the rows that this decision is made on, in the leaves that they reach."""
        learned, tree = self._learned, self._tree
        stage = learned.steps[self._timing.n_done(step - 1)].stage
        by_validation = (stage, learned.method) == (Stage.METHOD, "reduced_error")
        role = Role.VALIDATION if by_validation or stage == Stage.EARLY_STOPPING else Role.TRAINING
        leaves = self._leaves(step, node)
        if 2 * len(leaves) > _LINES_FOR_ROWS:
            leaves.sort(key=tree.weight, reverse=True)
        labels = {
            leaf: f"{brief_condition(tree.condition_into(leaf)) if leaf else tr('Root')} → "
            + prediction_text(tree, leaf)
            for leaf in leaves
        }
        title = (
            tr("Training rows in each leaf") if role == Role.TRAINING else tr("Validation rows in each leaf")
        )
        view = self._judges[role].view(self._pane, heading(title).html, labels, _LINES_FOR_ROWS)
        return view._replace(html=f'<div class="by-leaf">{view.html}</div>')
