"""The sidebar's choices that only C5.0 has: what it builds, grouping, winnowing and costs."""

from typing import Literal

import pandas as pd
import streamlit as st

from treetutor.data.schema import Schema
from treetutor.growing.costs import LEAST_COST, MOST_COST, cost_matrix
from treetutor.growing.settings import Settings
from treetutor.text.messages import Message, rich, tr
from treetutor_app.server.caches import digest
from treetutor_app.state import link
from treetutor_app.state.settings import GROWING
from treetutor_app.widgets.controls import param_args, select, setting_input, show_text

_MODELS = {"tree": Message("One tree"), "rules": Message("Rule set"), "boosted": Message("Boosted trees")}
_USUAL_TRIALS = 10
_MOST_CLASSES_WITH_COSTS = 20
_COST_WIDTH, _WIDEST_COSTS = 96, 640
_GERMAN_CREDIT = {"data": "german-credit", "algorithm": "c50", "costs": '[["bad", "good", 5]]'}
_GERMAN_CREDIT |= {"step": "last", "prune_step": "last", "tab": "accuracy"}


def c50_model(chosen: Settings) -> None:
    model = "rules" if chosen.rules else "boosted" if chosen.trials > 1 else "tree"
    select(tr("Model"), "c50_model", _MODELS, model, _choose_model)
    if model == "boosted":
        setting_input(
            tr("Number of rounds"), "trials", tr("The maximum number of trees. C5.0 calls this `trials`.")
        )
    if GROWING["costs"].get() and not _takes_costs(chosen):
        show_text(tr("Your costs are not used. They apply only to one tree without winnowing."), "aside")


def c50_settings(schema: Schema, chosen: Settings) -> None:
    if any(attribute.is_category for attribute in schema.attributes):
        subsets_help = tr("Categories with similar classes share one branch. In R: `subset`.")
        st.toggle(tr("Group categories"), help=subsets_help, **param_args(GROWING["subsets"]))
    winnow_help = tr("A first tree, grown on half of the rows, decides which attributes to leave out.")
    st.toggle(tr("Winnowing"), help=winnow_help, **param_args(GROWING["winnow"]))
    if _takes_costs(chosen) and len(schema.classes) <= _MOST_CLASSES_WITH_COSTS:
        _cost_editor(schema, chosen)


def _takes_costs(chosen: Settings) -> bool:
    return not (chosen.rules or chosen.trials > 1 or chosen.winnow)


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
        names = schema.original.classes
        GROWING["costs"].set([(names[a], names[p], matrix[a, p]) for a, p in mistakes if matrix[a, p] != 1])

    show_text(
        rich(
            "**Misclassification costs.** Each row is a true class and each column a predicted class. A "
            "correct prediction costs 0."
        ),
        "aside",
    )
    columns = {
        str(index): st.column_config.NumberColumn(
            name, min_value=0, format="%g", width=56 if len(classes) == 2 else _COST_WIDTH
        )
        for index, name in enumerate(classes)
    }
    frame = pd.DataFrame(matrix, pd.Index(classes, name=tr("True class")), list(columns))
    # The sidebar has room for two classes.
    with st.popover(tr("Edit the costs"), width="stretch") if len(classes) > 2 else st.container():
        width: int | Literal["stretch"] = (
            "stretch" if len(classes) == 2 else min(_COST_WIDTH * (len(classes) + 1) + 2, _WIDEST_COSTS)
        )
        st.data_editor(
            frame, width=width, column_config=columns, disabled=["_index"], key=key, on_change=take_edits
        )
    if chosen.costs:
        st.button(tr("Make all costs equal"), width="stretch", on_click=GROWING["costs"].clear)
    example_help = tr(
        "Opens German credit, where lending to a bad customer costs 5 and refusing a good one costs 1."
    )
    st.button(
        tr("Open a cost example"),
        help=example_help,
        width="stretch",
        on_click=link.restore,
        args=(_GERMAN_CREDIT, None),
    )
