"""The whole worked solution as one printable HTML file that needs no network."""

from importlib.resources import files

import jinja2
import numpy as np
import pandas as pd

from treetutor.data.encoded import EncodedTable
from treetutor.drawing.svg import paper_svgs
from treetutor.explain.growing.captions import node_size_text, node_title
from treetutor.explain.growing.full_working import full_working
from treetutor.explain.growing.phases import GrowthSteps
from treetutor.explain.growing.terms import GAIN_TITLES
from treetutor.explain.pruning.decision import PruningDecision
from treetutor.explain.pruning.sections import full_decision, method_description
from treetutor.explain.working import Working
from treetutor.export.documents.printing import print_styles, with_details_open
from treetutor.growing.replay import Replay
from treetutor.pruning.learning import Learned
from treetutor.pruning.steps import Stage
from treetutor.text.language import current_language
from treetutor.text.markup import TableRow, heading, table
from treetutor.text.messages import tr
from treetutor.text.numbers import format_count
from treetutor.tree.conditions import write_value
from treetutor.tree.tree import Tree

MAX_NODES_WORKED = 1000
MAX_DECISIONS_WORKED = 200
_MAX_CANDIDATES_WORKED = 8
_MAX_NODES_DRAWN = 80
_MAX_ROWS_LISTED, _MAX_COLUMNS_LISTED = 60, 15


def solution_html(learned: Learned, frame: pd.DataFrame | None = None) -> str:
    """Write the solution. `frame` is the table as read, whose first column, such as Day, may name rows."""
    grown, schema = learned.grown, learned.table.schema
    replay = Replay(learned.table, learned.settings, grown)
    order = GrowthSteps(grown).order[:MAX_NODES_WORKED].tolist()
    workings = (Working(replay, node) for node in order)
    n_decisions = learned.steps.count_before(Stage.TIDYING)
    decisions = (PruningDecision(learned, number) for number in range(n_decisions)[:MAX_DECISIONS_WORKED])
    source = files(__package__).joinpath("solution.html").read_text(encoding="utf-8")
    template: jinja2.Template = jinja2.Template(source, autoescape=True, trim_blocks=True)
    return template.render(
        tr=tr,
        language=current_language(),
        styles=print_styles(),
        target=schema.target,
        algorithm=learned.settings.preset.title,
        score=tr("Gain ratio")
        if learned.settings.criterion == "gain_ratio"
        else GAIN_TITLES[grown.criterion],
        is_by_hand=bool(learned.settings.moves),
        n_rows=float(learned.table.row_counts.sum()),
        rows=_rows(learned.table, frame),
        grown=_picture(grown),
        pruned=None if learned.tree is grown else _picture(learned.tree),
        nodes=[
            (node_title(grown, one.node), with_details_open(full_working(one, _MAX_CANDIDATES_WORKED)))
            for one in workings
        ],
        n_left_out=grown.n_nodes - len(order),
        pruning_rules=method_description(learned).html,
        decisions=[(one.name.text, full_decision(one).html) for one in decisions],
        n_decisions_left_out=max(n_decisions - MAX_DECISIONS_WORKED, 0),
        max_worked=_MAX_CANDIDATES_WORKED if len(schema.attributes) > _MAX_CANDIDATES_WORKED else None,
    )


def _picture(tree: Tree) -> dict[str, str]:
    parts = (
        (heading(node_title(tree, root)).html if root else "") + svg
        for root, svg in paper_svgs(tree, _MAX_NODES_DRAWN)
    )
    return {"svg": "".join(parts), "size": node_size_text(tree)}


def _rows(encoded: EncodedTable, frame: pd.DataFrame | None) -> str:
    """Write the training rows as an HTML table, or nothing if they are too many to work by hand."""
    schema, rows = encoded.schema, np.flatnonzero(encoded.weights)
    if len(rows) > _MAX_ROWS_LISTED or len(schema.attributes) > _MAX_COLUMNS_LISTED:
        return ""
    columns = {tr("Row"): [str(row + 1) for row in rows]}
    if frame is not None and frame.columns[0] not in (*schema.names, schema.target):
        columns = {str(frame.columns[0]): [str(cell).removesuffix(".0") for cell in frame.iloc[rows, 0]]}
    cells = [
        *columns.values(),
        *(
            [write_value(a, v) for v in values[rows]]
            for a, values in zip(schema.attributes, encoded.values, strict=True)
        ),
        [schema.classes[int(t)] if schema.classes else f"{t:.15g}" for t in encoded.targets[rows]],
    ]
    headings = [*columns, *schema.names, schema.target]
    if (encoded.weights[rows] != 1).any():
        headings.append(tr("Weight"))
        cells.append([format_count(weight) for weight in encoded.weights[rows]])
    return table(headings, map(TableRow, zip(*cells, strict=True))).html
