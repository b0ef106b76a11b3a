"""The sidebar's choices that only C5.0 has: what it builds, grouping, winnowing and costs."""

import pandas as pd
import streamlit as st

from treetutor.data.schema import Schema
from treetutor.growing.costs import LEAST_COST, MOST_COST, cost_matrix
from treetutor.growing.settings import Settings
from treetutor_app.server.caches import digest
from treetutor_app.state import link
from treetutor_app.state.settings import GROWING
from treetutor_app.widgets.controls import number, param_args, select, show_text
from treetutor_app.widgets.expanders import expander

_MODELS = {"tree": "One tree", "rules": "A rule set", "boosted": "Boosted trees"}
_USUAL_TRIALS = 10
_MOST_CLASSES_WITH_COSTS = 20
_GERMAN_CREDIT = {"data": "german-credit", "algorithm": "c50", "costs": '[["bad", "good", 5]]'}
_GERMAN_CREDIT |= {"step": "last", "prune_step": "last", "tab": "accuracy"}


def c50_settings(schema: Schema, chosen: Settings) -> None:
    model = "rules" if chosen.rules else "boosted" if chosen.trials > 1 else "tree"
    select("Build", "c50_model", _MODELS, model, _choose_model, help="What C5.0 makes of its first tree.")
    if model == "boosted":
        number("Trials", "trials", "The most trees to grow.")
    changes = ["no groups"] * (not chosen.subsets) + ["winnowed"] * chosen.winnow
    with expander("Attributes" + (f": {', '.join(changes)}" if changes else ""), "c50") as is_open:
        if is_open:
            if any(attribute.is_category for attribute in schema.attributes):
                subsets_help = "Values that behave alike share a branch. R calls this subset."
                st.toggle("Group values", help=subsets_help, **param_args(GROWING["subsets"]))
            winnow_help = "A trial tree on half of the rows decides which attributes to leave out."
            st.toggle("Winnow", help=winnow_help, **param_args(GROWING["winnow"]))
    if model == "tree" and not chosen.winnow and len(schema.classes) <= _MOST_CLASSES_WITH_COSTS:
        with expander(f"Costs: {'unequal' if chosen.costs else 'equal'}", "costs") as is_open:
            if is_open:
                _cost_editor(schema, chosen)
    elif GROWING["costs"].get():
        show_text("Costs apply only to one tree without winnowing, so they are set aside.", "aside")


def _choose_model(model: str) -> None:
    GROWING["rules"].set(model == "rules")
    GROWING["trials"].set(_USUAL_TRIALS if model == "boosted" else 1)


def _cost_editor(schema: Schema, chosen: Settings) -> None:
    classes, matrix = schema.classes, cost_matrix(schema, chosen.costs)
    # A new key after each edit puts back whatever was refused.
    key = f"widget.costs.{digest(classes, chosen.costs)[:8]}.{st.session_state.get('cost_edits', 0)}"

    def take_edits() -> None:
        st.session_state["cost_edits"] = st.session_state.get("cost_edits", 0) + 1
        for actual, cells in st.session_state[key]["edited_rows"].items():
            for predicted, cost in cells.items():
                matrix[int(actual), int(predicted)] = min(
                    max(1 if cost is None else cost, LEAST_COST), MOST_COST
                )
        mistakes = ((a, p) for a in range(len(classes)) for p in range(len(classes)) if a != p)
        GROWING["costs"].set(
            [(classes[a], classes[p], matrix[a, p]) for a, p in mistakes if matrix[a, p] != 1]
        )

    show_text("Rows are true classes, and columns predictions. A right answer always costs 0.", "aside")
    columns = {
        str(index): st.column_config.NumberColumn(name, min_value=0, format="%g", width=56)
        for index, name in enumerate(classes)
    }
    frame = pd.DataFrame(matrix, pd.Index(classes, name="True"), list(columns))
    st.data_editor(frame, column_config=columns, disabled=["_index"], key=key, on_change=take_edits)
    if chosen.costs:
        st.button("Make them equal", width="stretch", on_click=GROWING["costs"].clear)
    example_help = "Opens German credit, where lending to a bad customer costs 5 and refusing a good one 1."
    st.button(
        "Example: 5 to 1",
        help=example_help,
        width="stretch",
        on_click=link.restore,
        args=(_GERMAN_CREDIT, None),
    )
