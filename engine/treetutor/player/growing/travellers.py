"""The rows that travel from a node to its children: a marker for each, or bands where they are many."""

from treetutor.drawing.shapes import marker_outline
from treetutor.explain.working import Working
from treetutor.player.panes.data_pane import DataPane

_MAX_MARKERS, _MAX_BRANCHES = 40, 30
_RADIUS, _WIDEST_BAND = 5.5, 34


def travellers(pane: DataPane, working: Working) -> str:
    """Each has its child, its `turn` from 0 to 1, and its places across the two nodes from −1 to 1."""
    children = working.tree.children(working.node)[:_MAX_BRANCHES]
    draw = _markers if len(working.rows) <= _MAX_MARKERS else _bands
    return "".join(draw(pane, working, child) for child in children if working.tree.weight(child) > 0)


def _markers(pane: DataPane, working: Working, child: int) -> str:
    """A row with a missing value leaves for every child at once, smaller and outlined."""
    targets, order = working.replay.table.targets, working.schema.display_order

    def in_line(rows: list[int]) -> dict[int, float]:
        rows.sort(key=lambda row: (order.index(int(targets[row])) if order else targets[row], row))
        return {row: (place + 0.5) / len(rows) for place, row in enumerate(rows)}

    arrived = working.replay.rows_at(child)
    starts, ends = in_line(working.rows.tolist()), in_line(arrived.rows.tolist())
    before = dict(zip(working.rows.tolist(), working.fractions.tolist(), strict=True))
    styles, parts = pane.rows.style_numbers(targets[arrived.rows]), []
    for row, fraction, number in zip(arrived.rows.tolist(), arrived.fractions.tolist(), styles, strict=True):
        style, is_divided = pane.rows.styles[number], fraction < before[row]
        outline = marker_outline(style.shape, _RADIUS * max(fraction, 0.3) ** 0.5)
        parts.append(
            f'<path class="traveller{" divided" * is_divided}" fill="{style.colour}" d="M0 0{outline}" '
            f'data-trip="{child} {starts[row]:.2f} {2 * starts[row] - 1:.2f} {2 * ends[row] - 1:.2f}"/>'
        )
    return "".join(parts)


def _bands(pane: DataPane, working: Working, child: int) -> str:
    tree, scale = working.tree, _WIDEST_BAND / working.totals.weight
    bands = [(style.colour, float(tree.arrays.tallies[child, style.code])) for style in pane.glyphs.styles]
    offset, parts = -scale * tree.weight(child) / 2, []
    for colour, weight in bands or [(pane.colour_of(tree.outputs[child, 0]), tree.weight(child))]:
        if weight > 0:
            parts.append(
                f'<path class="band" stroke="{colour}" stroke-width="{max(scale * weight, 1):.1f}" '
                'pathLength="1" '
                f'transform="translate({offset + scale * weight / 2:.1f})" data-trip="{child} 0 0 0"/>'
            )
            offset += scale * weight
    return "".join(parts)
