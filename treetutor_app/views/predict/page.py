"""The Predict page's player, with the row above it and the ways to more rows beneath."""

import streamlit as st

from treetutor.c50.boosting import BoostedTrees
from treetutor.c50.rules.rule_set import RuleSet
from treetutor.data.errors import TableError
from treetutor.ensembles.ensemble import Ensemble
from treetutor.explain.ensembles.wording import wording_of
from treetutor.explain.predicting.path import RowPath
from treetutor.explain.predicting.row import SourceRow
from treetutor.explain.scores import ROLE_TITLES
from treetutor.export.predictions import predictions_for
from treetutor.player.imported.row import row_story
from treetutor.player.predicting.ensemble_story import EnsemblePredictionStory
from treetutor.player.predicting.rule_story import RulePredictionStory
from treetutor.player.predicting.tree_story import PredictionStory
from treetutor.player.story import Story
from treetutor.pruning.roles import Role
from treetutor.text.messages import named, rich, tr
from treetutor.tree.tree import Tree
from treetutor_app.server.caches import digest, shared
from treetutor_app.state import link
from treetutor_app.views.predict.c50_votes import tree_votes_view, vote_and_tree
from treetutor_app.views.predict.chosen_row import BLANK, ROW, InputRow, linked_row
from treetutor_app.views.predict.predictor import Predictor
from treetutor_app.views.predict.row_form import choose_row, row_form
from treetutor_app.views.predict.second_file import second_file_view, show_predictions
from treetutor_app.widgets.controls import show_text
from treetutor_app.widgets.grids import first_row_shown, rows_shown
from treetutor_app.widgets.player.playing import Tab, play, step_param, tabs
from treetutor_app.widgets.saving import work_file_button
from treetutor_app.widgets.tabs.c50_views import TREE, rule_set_view

STEP = step_param("predict_step")


@st.fragment
def prediction_player(predictor: Predictor) -> None:
    try:
        row = linked_row(predictor.data)
    except TableError as error:
        show_text(str(error), "problem")
        st.button(tr("Start from the table's first row"), on_click=ROW.clear)
        return
    row_form(predictor, row)
    model = predictor.model
    if isinstance(model, Tree | RuleSet | Ensemble):
        play(story_of(predictor, row, model), STEP)
    elif isinstance(model, BoostedTrees):
        tree = vote_and_tree(model, row.encoded(predictor.data)[0])
        with st.container(key="beneath-vote"):
            play(story_of(predictor, row, tree), STEP)
    views = {
        "second": Tab(tr("Predict a file"), lambda: second_file_view(predictor)),
        "rows": Tab(tr("Rows of the table"), lambda: _table_rows(predictor)),
    }
    if isinstance(model, RuleSet):
        views = {"all": Tab(tr("All rules"), lambda: rule_set_view(model))} | views
    if isinstance(model, BoostedTrees):
        views = {
            "votes": Tab(tr("Votes"), lambda: tree_votes_view(model, row.encoded(predictor.data)[0]))
        } | views
    save = Tab(tr("Save"), lambda: work_file_button(predictor.data.source))
    tabs("predict_tab", views, on_request={"save": save})
    link.publish()


def story_of(predictor: Predictor, row: InputRow, model: Tree | RuleSet | Ensemble) -> Story:
    key = digest("prediction", predictor.key, str(row), TREE.get())

    def make() -> Story:
        origin = None
        if row.number != BLANK and not row.typed:
            at = row.number - 1
            role = None if predictor.roles is None else Role(predictor.roles[at])
            origin = SourceRow(row.number, role, predictor.data.table.y.iloc[at])
        cells = row.encoded(predictor.data)
        if predictor.file_name:
            goal = rich("The model is from the file {file}.", file=named(predictor.file_name)).html
            return row_story(key, getattr(model, "single_tree", None) or model, goal, *cells, origin)
        if isinstance(model, Tree):
            return PredictionStory(key, predictor.training, RowPath(model, *cells), origin)
        if isinstance(model, RuleSet):
            return RulePredictionStory(key, predictor.training, model, *cells, origin)
        return EnsemblePredictionStory(key, wording_of(model).prediction(*cells), origin)

    return shared(key, make)


def _table_rows(predictor: Predictor) -> None:
    frame = predictor.data.table.frame
    show_text(tr("Tick a row to see how it is predicted."), "aside")
    at_a_time = rows_shown(len(frame.columns))
    start = first_row_shown("table", len(frame), at_a_time)
    rows, key = frame.iloc[start : start + at_a_time], f"widget.rows.{predictor.data.key[:8]}.{start}"

    def take_ticked() -> None:
        for at in st.session_state[key]["selection"]["rows"]:
            choose_row(start + at + 1)

    predictions = predictions_for(predictor.model, rows).iloc[:, :1]
    if predictor.roles is not None:
        roles = predictor.roles[start : start + at_a_time]
        predictions[tr("Part of")] = [str(ROLE_TITLES[Role(role)]) for role in roles]
    show_predictions(
        predictor, rows, predictions, key=key, on_select=take_ticked, selection_mode="single-row"
    )
