"""The paths through a tree of the rows that a pane has drawn, so that a row and a node light each other."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.player.panes.rows import row_paths
from treetutor.player.story import DataView
from treetutor.tree.tree import Tree

_DRAWN_ROW = re.compile(r'data-row="(\d+)"')


@dataclass(frozen=True)
class RowPaths:
    """The source of a view whose HTML draws its own rows, each marked with `data-row`."""

    table: EncodedTable
    tree: Tree

    def view(self, html: str) -> DataView:
        return DataView(html, self, rows=tuple(map(int, _DRAWN_ROW.findall(html))))

    def to_json(self, views: Iterable[DataView]) -> dict[str, Any]:
        rows = sorted({row for view in views for row in view.rows})
        return {"numbers": rows, "n_sample": 0, **row_paths(self.table, self.tree, np.array(rows, np.int64))}
