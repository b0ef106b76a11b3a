"""Boolean functions: how large their trees are, and what stopping early does to them."""

from typing import NamedTuple
from uuid import uuid4

import numpy as np
import pandas as pd
import streamlit as st

from treetutor.data.schema import Flags
from treetutor.explain.scores import leaf_count, row_count
from treetutor.teaching.limits import boolean, stopping
from treetutor.teaching.limits.boolean import FEWEST_INPUTS, FUNCTIONS, MOST_INPUTS
from treetutor.text.messages import sentences, tr
from treetutor.text.numbers import format_number
from treetutor_app.server.caches import cached_view, digest
from treetutor_app.state.link import Bounded, Param, one_of
from treetutor_app.views.limits.controls import choice, one_view_of, run, seed, slider
from treetutor_app.views.limits.figures import leaves_against_inputs
from treetutor_app.widgets.controls import chart, select, show_text, value_args
from treetutor_app.widgets.grids import grid_height
from treetutor_app.widgets.player.presenting import offer_values
from treetutor_app.widgets.player.static_tree import show_static_tree

_EDITED = "edited"
_ROUNDING = 1e-12


def _outputs_in(text: str) -> str:
    if len(text) not in [2**d for d in range(FEWEST_INPUTS, MOST_INPUTS + 1)] or set(text) - {"0", "1"}:
        raise ValueError(text)
    return text


FUNCTION = Param("limits_function", "majority", one_of(FUNCTIONS))
INPUTS = Param("limits_inputs", 3, Bounded(FEWEST_INPUTS, MOST_INPUTS))
M = Param("limits_m", 2, Bounded(1, MOST_INPUTS))
TRUTH = Param("limits_truth", "", _outputs_in)
MIN_GAIN = Param("limits_min_gain", 0.05, Bounded(0.0, 0.5))
FLIPPED = Param("limits_flipped", 6, Bounded(0, 24))


def boolean_view() -> None:
    one_view_of(
        "limits_boolean",
        {"size": (tr("Size of the tree"), _size), "stopping": (tr("Pre-pruning or pruning"), _stopping)},
    )


def _size() -> None:
    outputs, title = _chosen_function()
    tree = run(("boolean", outputs.tobytes()), lambda: boolean.tree_for(outputs))
    picture, rows = st.columns([3, 1] if len(outputs) <= 8 else [5, 3])
    with picture:
        # Above the truth table, a sentence that changes length would move the cells from under the pointer.
        show_text(boolean.size_conclusion(tree), "lead")
        show_static_tree(tree, title)
    with rows:
        _truth_table(outputs)
    if not tree.is_leaf(0) and tree.nodes["gain"][0] < _ROUNDING:
        show_text(
            tr("Every input has a gain of 0 at the root. ID3 still splits, and uses the first column."),
            "aside",
        )
    show_text(tr("How the number of leaves depends on the number of inputs"), "title")
    m = min(M.get(), len(tree.schema.attributes))
    curves = {
        str(one.title) if name != "m_of_n" else tr("{m}-of-N", m=m): boolean.leaves_as_inputs_grow(name, m)
        for name, one in FUNCTIONS.items()
    }
    here = len(tree.schema.attributes), tree.n_leaves
    cached_view(digest("leaves", m, here), lambda: chart(leaves_against_inputs(curves, here), "leaves"))


def _chosen_function() -> tuple[Flags, str]:
    def choose(function: str) -> None:
        if function != _EDITED:
            FUNCTION.set(function)
            TRUTH.clear()

    edited, titles = TRUTH.get(), {name: str(one.title) for name, one in FUNCTIONS.items()}
    with st.sidebar:
        options = titles | ({_EDITED: tr("Your truth table")} if edited else {})
        select(tr("Function"), FUNCTION.name, options, _EDITED if edited else FUNCTION.get(), choose)
    if edited:
        return np.array(list(edited)) == "1", tr("The tree for your truth table")
    offer_values(FUNCTION, "and", "xor", "parity")
    function, n_inputs = FUNCTIONS[FUNCTION.get()], slider(tr("Number of inputs, d"), INPUTS)
    m = min(M.get(), n_inputs)
    if FUNCTION.get() == "m_of_n":
        st.sidebar.slider("M", 1, n_inputs, **value_args(M.name, m, M.set))
    return boolean.outputs_of(FUNCTION.get(), n_inputs, m), str(function.means)


class _TruthTableEditor(NamedTuple):
    """The truth table's editor. It keeps its key, and so its scrolling, while every change is its own."""

    key: str
    start: Flags

    def outputs(self) -> Flags:
        edited = self.start.copy()
        for row, cells in st.session_state[self.key]["edited_rows"].items():
            edited[int(row)] = bool(cells["Output"])
        return edited


def _truth_table(outputs: Flags) -> None:
    grid: _TruthTableEditor | None = st.session_state.get("truth_grid")
    if grid is None or grid.key not in st.session_state or not np.array_equal(grid.outputs(), outputs):
        grid = st.session_state["truth_grid"] = _TruthTableEditor(f"widget.truth.{uuid4()}", outputs)
    table = boolean.truth_table(grid.start)
    names = table.schema.names
    show_text(tr("Click an output to change it."), "aside")
    st.data_editor(
        pd.DataFrame(table.values.T.astype(int), columns=names).assign(Output=grid.start),
        height=grid_height(table.n_rows, 360),
        hide_index=True,
        column_config={"Output": tr("Output"), **{name: st.column_config.Column(width=36) for name in names}},
        disabled=names,
        key=grid.key,
        on_change=lambda: TRUTH.set("".join(map(str, grid.outputs().astype(int)))),
    )


def _stopping() -> None:
    titles = {name: FUNCTIONS[name].title for name in ("xor", "parity", "majority", "and")}
    choices = (
        choice(tr("Function"), "limits_stop_function", titles, titles),
        slider(
            tr("Minimum gain"),
            MIN_GAIN,
            tr("A node becomes a leaf if its best gain is lower than this."),
            step=0.01,
        ),
        slider(tr("Rows with a wrong output"), FLIPPED),
        seed(),
    )
    found = run(("stopping", *choices), lambda: stopping.stop_or_prune(*choices))
    show_text(found.conclusion, "lead")
    early, late = st.columns([2, 3] if found.stopped.n_leaves < found.pruned.n_leaves else 2)
    with early:
        show_static_tree(
            found.stopped,
            tr("Pre-pruned, with a minimum gain of {gain}", gain=format_number(found.min_gain, 2)),
            "stopped",
        )
    with late:
        title = tr(
            "Grown to {leaves}, then pruned to {n}",
            leaves=leaf_count(found.grown.n_leaves),
            n=found.pruned.n_leaves,
        )
        show_static_tree(found.pruned, title, "pruned")
    show_text(
        sentences(
            str(FUNCTIONS[choices[0]].means),
            tr(
                "Both trees are trained on {n} copies of the truth table for A, B and C, with a wrong "
                "output in {rows}. The second tree uses pessimistic pruning.",
                n=stopping.N_COPIES,
                rows=row_count(choices[2]),
            ),
        ),
        "aside",
    )
