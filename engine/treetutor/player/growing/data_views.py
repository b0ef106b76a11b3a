"""What the data pane shows at each phase of growing a node."""

from collections.abc import Sequence

import numpy as np

from treetutor.data.schema import Floats, Integers
from treetutor.explain.counts import format_size
from treetutor.explain.growing.captions import brief_answer, brief_condition
from treetutor.explain.growing.sections import more_branches
from treetutor.explain.growing.terms import IMPURITY_TITLES
from treetutor.explain.working import Split, Totals, Working, node_totals
from treetutor.growing.replay import Replay
from treetutor.player.panes import charts
from treetutor.player.panes.data_pane import DataPane
from treetutor.player.panes.glyphs import Group
from treetutor.player.panes.listing import MAX_ROWS_LISTED, RowGroup
from treetutor.player.panes.partition import tested_attribute
from treetutor.player.story import DataView
from treetutor.text.markup import NOTHING, escape, note
from treetutor.text.messages import tr
from treetutor.text.numbers import format_number
from treetutor.text.shortening import text_width
from treetutor.tree.arrays import NONE
from treetutor.tree.conditions import Condition

_MAX_BRANCHES, _MAX_VALUES = 12, 12
_MAX_BARS_OVER_ROWS, _ROWS_UNDER_BARS = 6, 8
_ROOM_FOR_A_CONDITION = 26


def rows_view(pane: DataPane, working: Working) -> DataView:
    return pane.at_node(working.node, working.rows, working.fractions)


def impurity_view(pane: DataPane, working: Working) -> DataView:
    """Show the rows by class, or how far each is from the mean."""
    title, column, totals = (
        pane.title(working.rows, working.fractions),
        pane.main_column(working.node),
        working.totals,
    )
    targets = working.replay.table.targets[working.rows]
    summary = pane.glyphs.class_shares(totals) if totals.counts else pane.glyphs.bars([Group("", totals)])
    if column is None:
        ranks = (
            np.argsort(working.schema.display_order)[targets.astype(np.int64)] if totals.counts else targets
        )
        order = np.lexsort((working.rows, ranks))
        if len(order) > MAX_ROWS_LISTED:
            order = order[np.linspace(0, len(order) - 1, MAX_ROWS_LISTED // 2).astype(np.int64)]
        rows = RowGroup("", working.rows[order], working.fractions[order])
        return pane.table(title + summary, [rows], pane.rows.target, len(working.rows))
    plot = pane.plot(working.node, working.rows, column)
    if totals.counts:
        left, bottom, right, top = pane.box(working.node, plot)
        value = f"{IMPURITY_TITLES[working.tree.criterion]} {format_number(totals.impurity)}"
        shapes = charts.rectangle(left, bottom, right, top, 'class="measured"') * (len(plot.columns) > 1)
        return plot.view(
            title, summary, plot.html(shapes, charts.label(value, left / 2 + right / 2, min(top, 92), "tag"))
        )
    mean = plot.y.percent(totals.mean)
    right = pane.box(working.node, plot)[2]
    figure = plot.html("", charts.label(tr("mean"), right, mean, "above accent"), f'data-stems="{mean:.1f}"')
    return plot.view(title, summary, figure)


def grouping_view(pane: DataPane, working: Working, split: Split, by_value: bool = False) -> DataView:
    """Show a categorical candidate's branches: as a table if the rows are few, and otherwise as bars."""
    index, title = working.schema.index_of(split.attribute.name), pane.title(working.rows, working.fractions)
    if by_value or len(working.rows) > MAX_ROWS_LISTED:
        return _over_some_rows(pane, working, index, title + _bars(pane, working, split))
    branch_of = working.branch_of_rows(split)
    headings = {
        branch: pane.group_heading(Group(label, totals))
        for branch, (label, totals) in enumerate(zip(_labels(split.conditions), split.branches, strict=True))
        if totals.weight > 0
    }
    if split.missing_weight:
        headings[NONE] = escape(tr("Missing value"))
    groups = [
        _sorted(heading, working.rows[branch_of == branch], working.fractions[branch_of == branch])
        for branch, heading in headings.items()
    ]
    return pane.table(title, groups, index)


def split_view(pane: DataPane, working: Working) -> DataView:
    """Show the rows in the branches that they went to, with any that were divided in each of them."""
    tree, node = working.tree, working.node
    index, title = tested_attribute(tree, node), pane.title(working.rows, working.fractions)
    branches = list(zip(_labels(tree.conditions(node)), tree.children(node), strict=True))
    groups = [Group(label, node_totals(tree, child)) for label, child in branches]
    if pane.main_column(node) is not None:
        plot = pane.plot(node, working.rows, index, is_cut=True)
        at = plot.x.percent(tree.conditions(node)[0].threshold)
        # A scatter plot has the cut in its partition.
        cut = charts.line([(at, 0), (at, 100)], "mean") if len(plot.columns) == 1 else ""
        return plot.view(title, pane.glyphs.bars(groups), plot.html(cut))
    if len(working.rows) > MAX_ROWS_LISTED or len(groups) > _MAX_BRANCHES:
        return _over_some_rows(pane, working, index, title + _first_bars(pane, groups))
    arrived = (working.replay.rows_at(child) for _, child in branches)
    listed = [
        _sorted(pane.group_heading(group), at.rows, at.fractions)
        for group, at in zip(groups, arrived, strict=True)
    ]
    return pane.table(title, listed, index)


def finished_view(pane: DataPane, replay: Replay) -> DataView:
    """Show the partition of the whole tree or, in a small table, the rows in each leaf."""
    tree, root = replay.tree, replay.rows_at(0)
    if pane.main_column(0) is not None or len(root.rows) > MAX_ROWS_LISTED or tree.is_leaf(0):
        return pane.whole()
    groups = []
    for leaf in filter(tree.is_leaf, tree.walk()):
        if tree.weight(leaf) > 0:
            way = " → ".join(brief_answer(tree.condition_into(node)) for node in tree.path(leaf)[1:])
            here = replay.rows_at(leaf)
            groups.append(
                _sorted(pane.group_heading(Group(way, node_totals(tree, leaf))), here.rows, here.fractions)
            )
    return pane.table(f"<h3>{escape(tr('Rows in each leaf'))}</h3>", groups, pane.rows.target)


def _labels(conditions: Sequence[Condition]) -> list[str]:
    """Name the branches, without the attribute if its name would crowd out what tells them apart."""
    whole = [brief_condition(condition) for condition in conditions]
    if max(map(text_width, whole)) <= _ROOM_FOR_A_CONDITION:
        return whole
    return [brief_answer(condition) for condition in conditions]


def _over_some_rows(pane: DataPane, working: Working, index: int, bars: str) -> DataView:
    """Put a few of the rows beneath some bars, where those leave room."""
    if bars.count('class="length"') > _MAX_BARS_OVER_ROWS:
        return DataView(bars)
    rows = pane.some_rows(working.rows, working.fractions, _ROWS_UNDER_BARS)
    return pane.table(bars, [rows], index, len(working.rows))


def _sorted(heading: str, rows: Integers, fractions: Floats) -> RowGroup:
    order = np.argsort(rows)
    return RowGroup(heading, rows[order], fractions[order])


def _bars(pane: DataPane, working: Working, split: Split) -> str:
    """Draw a bar for each branch and, where it has several values, for each of them."""
    totals_of: dict[str, Totals] = {}
    if len(split.attribute.levels) <= _MAX_VALUES and any(one.levels[1:] for one in split.conditions):
        values = working.split_by_value(working.schema.index_of(split.attribute.name))
        totals_of = dict(zip(split.attribute.levels, values.branches, strict=True))
    groups = []
    for condition, totals in zip(split.conditions, split.branches, strict=True):
        levels = condition.levels if totals_of and condition.levels[1:] else ()
        parts = tuple(Group(level, totals_of[level]) for level in levels if totals_of[level].weight > 0)
        groups.append(Group(brief_answer(condition), totals, parts))
    missing = tr("The value is missing in {rows}.", rows=format_size(working.tree, split.missing_weight))
    name = f"<h4>{escape(split.attribute.name)}</h4>"
    filled = [group for group in groups if group.totals.weight > 0]
    return name + _first_bars(pane, filled) + (note(missing) if split.missing_weight else NOTHING).html


def _first_bars(pane: DataPane, groups: list[Group]) -> str:
    n_more = len(groups) - _MAX_BRANCHES
    return pane.glyphs.bars(groups[:_MAX_BRANCHES]) + (note(more_branches(n_more)).html if n_more > 0 else "")
