"""A tree's partition of a plot. Each cell carries its node's timeline, so one drawing serves every step."""

import heapq
import json
import math
from collections.abc import Callable, Collection, Iterator, Mapping

from treetutor.player.panes.charts import Axis
from treetutor.player.story import Timeline
from treetutor.tree.tree import Tree

# By attribute, the lowest and highest value that reaches a node.
Cell = Mapping[int, tuple[float, float]]

MAX_CELLS = 600
_UNBOUNDED = (-math.inf, math.inf)


def tested_attribute(tree: Tree, node: int) -> int:
    return int(tree.arrays.tests["attribute"][tree.nodes["first_test"][node]])


def child_cell(tree: Tree, child: int, cell: Cell) -> Cell:
    """Narrow a parent's cell to its child's. A categorical split leaves it as it is."""
    parent = tree.parent(child)
    if tree.attribute(parent).is_category:
        return cell
    test = tree.tests(parent)[0]
    index, threshold = int(test["attribute"]), float(test["threshold"])
    low, high = cell.get(index, _UNBOUNDED)
    is_low = child - tree.children(parent).start == test["low_branch"]
    return {**cell, index: (low, min(high, threshold)) if is_low else (max(low, threshold), high)}


def extent(cell: Cell, column: int, axis: Axis) -> tuple[float, float]:
    """Return a cell's ends along an axis, kept within it."""
    low, high = (min(max(end, axis.low), axis.high) for end in cell.get(column, _UNBOUNDED))
    return low, high


def partition(
    tree: Tree,
    axes: Mapping[int, Axis],
    through: Collection[int],
    timeline: Callable[[int], Timeline],
    colour: Callable[[int], str] | None,
    max_cells: int = MAX_CELLS,
) -> str:
    """Draw the cells over two `axes`, or with no `colour` the steps of a regression over the first.

    A split on another attribute cannot be drawn. There the drawing goes on into the child in `through`, or
    else stops. Beyond the `max_cells` heaviest, only the splits that lead to those nodes are drawn.
    """
    parts, (x, y) = [], axes.values()
    for node, cell, is_last in _cells(tree, axes, through, max_cells):
        (left, right), (bottom, top) = (
            [f"{axis.percent(end):.5g}" for end in extent(cell, column, axis)]
            for column, axis in axes.items()
        )
        timing = f"data-timeline='{json.dumps(timeline(node), separators=(',', ':'))}'"
        if colour is None:
            mean = y.percent(float(tree.outputs[node, 0]))
            shape = f'class="step{" last" * is_last}" d="M{left} {mean:.5g}H{right}"'
            if not is_last and tested_attribute(tree, node) in axes:
                at = x.percent(float(tree.tests(node)[0]["threshold"]))
                parts.append(f'<path class="boundary" d="M{at:.5g} 0V100" {timing}/>')
        else:
            outline = f"M{left} {bottom}H{right}V{top}H{left}z"
            shape = f'class="cell{" last" * is_last}" fill="{colour(node)}" d="{outline}"'
        parts.append(f"<path {shape} {timing}/>")
    return "".join(parts)


def _cells(
    tree: Tree, axes: Collection[int], through: Collection[int], max_cells: int
) -> Iterator[tuple[int, Cell, bool]]:
    """Yield the heaviest nodes with their cells, and whether a node's own children are left out."""
    waiting: list[tuple[float, int, Cell]] = [(0.0, 0, {})]
    n_cells = 1
    while waiting:
        _, node, cell = heapq.heappop(waiting)
        children = list(tree.children(node))
        on_the_way = [child for child in children if child in through]
        if children and (
            tested_attribute(tree, node) not in axes or (n_cells >= max_cells and not on_the_way)
        ):
            children = on_the_way
        n_cells += len(children)
        yield node, cell, not children
        for child in children:
            heapq.heappush(waiting, (-tree.weight(child), child, child_cell(tree, child, cell)))
