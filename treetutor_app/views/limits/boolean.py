"""Boolean functions: how large their trees are, and what stopping early does to them."""

from typing import NamedTuple
from uuid import uuid4

import numpy as np
import pandas as pd
import streamlit as st

from treetutor.data.schema import Flags
from treetutor.teaching.limits import boolean, stopping
from treetutor.teaching.limits.boolean import FEWEST_INPUTS, FUNCTIONS, MOST_INPUTS
from treetutor.teaching.limits.scoring import leaves_of
from treetutor.text.numbers import counted, format_number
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
        "limits_boolean", {"size": ("Rows and leaves", _size), "stopping": ("Stop early or prune", _stopping)}
    )


def _size() -> None:
    outputs, title = _chosen_function()
    tree = run(("boolean", outputs.tobytes()), lambda: boolean.tree_for(outputs))
    show_text(boolean.size_conclusion(tree), "lead")
    picture, rows = st.columns([3, 1] if len(outputs) <= 8 else [5, 3])
    with picture:
        show_static_tree(tree, title)
    with rows:
        _truth_table(outputs)
    if not tree.is_leaf(0) and tree.nodes["gain"][0] < _ROUNDING:
        show_text("No input gains anything at the root. ID3 splits anyway, on the first column.", "aside")
    show_text("How the tree grows with the inputs", "title")
    m = min(M.get(), len(tree.schema.attributes))
    curves = {
        one.title if name != "m_of_n" else f"{m}-of-N": boolean.leaves_as_inputs_grow(name, m)
        for name, one in FUNCTIONS.items()
    }
    here = len(tree.schema.attributes), tree.n_leaves
    cached_view(digest("leaves", m, here), lambda: chart(leaves_against_inputs(curves, here), "leaves"))


def _chosen_function() -> tuple[Flags, str]:
    def choose(function: str) -> None:
        if function != _EDITED:
            FUNCTION.set(function)
            TRUTH.clear()

    edited, titles = TRUTH.get(), {name: one.title for name, one in FUNCTIONS.items()}
    with st.sidebar:
        options = titles | ({_EDITED: "Your truth table"} if edited else {})
        select("Function", FUNCTION.name, options, _EDITED if edited else FUNCTION.get(), choose)
    if edited:
        return np.array(list(edited)) == "1", "The tree for your truth table"
    offer_values(FUNCTION, "and", "xor", "parity")
    function, n_inputs = FUNCTIONS[FUNCTION.get()], slider("Inputs, d", INPUTS)
    m = min(M.get(), n_inputs)
    if FUNCTION.get() == "m_of_n":
        st.sidebar.slider("M", 1, n_inputs, **value_args(M.name, m, M.set))
    title = f"{function.title}: true when {function.means.replace(' M ', f' {m} ')}"
    return boolean.outputs_of(FUNCTION.get(), n_inputs, m), title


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
    show_text("Tick an output to change it.", "aside")
    st.data_editor(
        pd.DataFrame(table.values.T.astype(int), columns=names).assign(Output=grid.start),
        height=grid_height(table.n_rows, 360),
        hide_index=True,
        column_config={name: st.column_config.Column(width=36) for name in names},
        disabled=names,
        key=grid.key,
        on_change=lambda: TRUTH.set("".join(map(str, grid.outputs().astype(int)))),
    )


def _stopping() -> None:
    titles = {name: FUNCTIONS[name].title for name in ("xor", "parity", "majority", "and")}
    choices = (
        choice("Function", "limits_stop_function", titles, titles),
        slider(
            "Least gain worth a split",
            MIN_GAIN,
            "Growth stops at a node whose best gain is lower.",
            step=0.01,
        ),
        slider("Wrong labels", FLIPPED, "This many training rows have their output flipped."),
        seed(),
    )
    found = run(("stopping", *choices), lambda: stopping.stop_or_prune(*choices))
    show_text(found.conclusion, "lead")
    early, late = st.columns([2, 3] if found.stopped.n_leaves < found.pruned.n_leaves else 2)
    with early:
        show_static_tree(
            found.stopped, f"Stopped below a gain of {format_number(found.min_gain, 2)}", "stopped"
        )
    with late:
        title = f"Grown to {leaves_of(found.grown)}, then pruned to {found.pruned.n_leaves}"
        show_static_tree(found.pruned, title, "pruned")
    show_text(
        f"The output is true when {FUNCTIONS[choices[0]].means}. Both trees learn from "
        f"{stopping.N_COPIES} copies of the truth table for A, B and C, with {counted(choices[2], 'label')} "
        "flipped. The pruning is C4.5's pessimistic pruning.",
        "aside",
    )
