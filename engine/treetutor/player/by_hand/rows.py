"""A node's rows beside the tree, for a class that is to choose a split from them alone."""

import numpy as np

from treetutor.drawing.palette import class_styles
from treetutor.explain.counts import format_target
from treetutor.explain.short_names import ROOM_IN_A_CELL, short_class, short_column, short_value
from treetutor.explain.working import Working
from treetutor.player.pictures import class_marker
from treetutor.text.markup import NOTHING, Part, RichText, TableRow, joined, lines, note, strong, table
from treetutor.text.messages import tr

_MAX_ROWS, _MAX_ATTRIBUTES = 40, 4


def node_rows_table(working: Working) -> RichText:
    """Tabulate the node's rows, sorted by branch if a split is being tried."""
    tree, schema = working.tree, working.schema
    tried = None if tree.is_leaf(working.node) else schema.index_of(tree.attribute(working.node).name)
    n_attributes = len(schema.attributes)
    first = max(0, (tried or 0) - _MAX_ATTRIBUTES + 1)
    shown = range(first, min(first + _MAX_ATTRIBUTES, n_attributes))
    rows, values = np.sort(working.rows)[:_MAX_ROWS], working.replay.table.values
    branches = np.zeros(len(rows), np.int64)
    for branch, child in reversed(list(enumerate(tree.children(working.node)))):
        branches[np.isin(rows, working.replay.rows_at(child).rows)] = branch
    is_cut = tried is not None and not schema.attributes[tried].is_category
    order = np.lexsort((values[tried, rows] if is_cut else rows, branches))

    def cell(index: int, row: int) -> Part:
        text = short_value(schema.attributes[index], float(values[index, row]), ROOM_IN_A_CELL)
        return strong(text) if index == tried else text

    listed = [
        TableRow(
            [*(cell(index, row) for index in shown), _target(working, row)],
            'class="new-branch"' if is_new else "",
        )
        for row, is_new in zip(rows[order], np.diff(branches[order], prepend=branches.min()), strict=True)
    ]
    names = [*(schema.names[index] for index in shown), schema.target]
    header = [short_column(schema, name, ROOM_IN_A_CELL) for name in names]
    is_whole = len(rows) == len(working.rows) and len(shown) == n_attributes
    extent = note(
        tr(
            "Rows: {rows} of {all_rows}. Attributes: {shown} of {total}.",
            rows=len(rows),
            all_rows=len(working.rows),
            shown=len(shown),
            total=n_attributes,
        )
    )
    return lines(NOTHING if is_whole else extent, table(header, listed))


def _target(working: Working, row: int) -> Part:
    schema, target = working.schema, float(working.replay.table.targets[row])
    if schema.is_regression:
        return format_target(working.tree, target)
    style = next(style for style in class_styles(schema) if style.code == target)
    return joined([RichText("", class_marker(style)), short_class(schema, style.code, ROOM_IN_A_CELL)])
