"""The Predict page's player, with the row above it and the ways to more rows beneath."""

import streamlit as st

from treetutor.c50.rule_set import RuleSet
from treetutor.data.errors import TableError
from treetutor.explain.path import RowPath
from treetutor.export.predictions import predictions_for
from treetutor.pruning.roles import Role
from treetutor.tree.tree import Tree
from treetutor_app import link
from treetutor_app.caches import digest, shared
from treetutor_app.chosen_row import BLANK, ROW, ChosenRow, linked_row
from treetutor_app.panels.c50_views import TREE, choose_tree, rule_set_view, votes_view
from treetutor_app.panels.grids import first_row_shown, rows_shown
from treetutor_app.panels.playing import play, step_param, tabs
from treetutor_app.panels.row_form import choose_row, row_form
from treetutor_app.panels.saving import work_file_button
from treetutor_app.panels.second_file import second_file_view, show_predictions
from treetutor_app.panels.widgets import words
from treetutor_app.player.prediction import PredictionStory, TableRow
from treetutor_app.study import Study

STEP = step_param("predict_step")
_BYTES_A_NODE = 300


@st.fragment
def prediction_player(study: Study) -> None:
    try:
        row = linked_row(study.data)
    except TableError as error:
        words(str(error), "problem")
        st.button("Start from the table's first row", on_click=ROW.clear)
        return
    row_form(study, row)
    predictor = study.learned.predictor
    if not isinstance(predictor, Tree):
        votes_view(predictor, row.encoded(study.data)[0])
    if not isinstance(predictor, RuleSet):
        tree = predictor if isinstance(predictor, Tree) else choose_tree(predictor, "Follow the row down")
        play(story_of(study, row, tree), STEP)
    views = {
        "Second file": lambda: second_file_view(study),
        "Rows of the table": lambda: _table_rows(study),
        "Save": lambda: work_file_button(study.data.source),
    }
    if isinstance(predictor, RuleSet):
        views = {"All rules": lambda: rule_set_view(predictor)} | views
    tabs("predict_tab", views)
    link.publish()


def story_of(study: Study, row: ChosenRow, tree: Tree) -> PredictionStory:
    key = digest("prediction", study.key, str(row), TREE.get())

    def make() -> PredictionStory:
        origin = None
        if row.number != BLANK and not row.typed:
            at = row.number - 1
            origin = TableRow(row.number, Role(study.learned.roles[at]), study.data.table.y.iloc[at])
        return PredictionStory(key, RowPath(tree, *row.encoded(study.data)), origin)

    return shared(key, make, lambda story: _BYTES_A_NODE * len(story))


def _table_rows(study: Study) -> None:
    frame = study.data.table.frame
    words("Tick a row to predict it above.", "aside")
    at_a_time = rows_shown(len(frame.columns))
    start = first_row_shown("table", len(frame), at_a_time)
    rows, key = frame.iloc[start : start + at_a_time], f"widget.rows.{study.data.key[:8]}.{start}"

    def take_ticked() -> None:
        for at in st.session_state[key]["selection"]["rows"]:
            choose_row(start + at + 1)

    predictions = predictions_for(study.learned.predictor, rows).iloc[:, :1]
    predictions["Used for"] = [
        Role(role).name.lower() for role in study.learned.roles[start : start + at_a_time]
    ]
    show_predictions(study, rows, predictions, key=key, on_select=take_ticked, selection_mode="single-row")
