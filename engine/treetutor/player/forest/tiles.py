"""A tree's sample as tiles: one for each training row, with a marker for each time that it was drawn."""

from collections.abc import Collection

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.drawing.palette import NUMBER_COLOUR, ClassStyle, class_styles
from treetutor.ensembles.bootstrap import Bootstrap
from treetutor.player.panes.glyphs import marker_run
from treetutor.text.markup import heading, note
from treetutor.text.messages import tr

_MAX_TILES, _MAX_LARGE_TILES, _MAX_COPIES_DRAWN = 70, 20, 3


def sample_tiles(training: EncodedTable, sample: Bootstrap, wanted: Collection[int], latest: int = -1) -> str:
    """Draw the first rows. A table too long to show whole still has a tile for each `wanted` row."""
    rows = np.flatnonzero(training.weights)
    shown = sorted({*wanted, *rows[~np.isin(rows, list(wanted))][: _MAX_TILES - len(set(wanted))].tolist()})
    styles, counts = sorted(class_styles(training.schema)), sample.counts

    def tile(row: int) -> str:
        style = styles[int(training.targets[row])] if styles else ClassStyle(0, "", NUMBER_COLOUR, "circle")
        count = int(counts[row])
        copies = marker_run(style, count) if count <= _MAX_COPIES_DRAWN else f"{marker_run(style)}×{count}"
        kind = "latest" if row == latest else "" if count else "out"
        attributes = f'class="{kind}" data-row="{row}" style="--c:{style.colour}"'
        return f"<div {attributes}>{row + 1}<span>{copies}</span></div>"

    part = tr("The picture shows {n} of the {total} training rows.", n=len(shown), total=len(rows))
    return (
        heading(tr("The sample")).html
        + f'<div class="tiles{" large" * (len(shown) <= _MAX_LARGE_TILES)}">{"".join(map(tile, shown))}</div>'
        + note(tr("A row has one marker for each time it was drawn."), part * (len(shown) < len(rows))).html
    )
