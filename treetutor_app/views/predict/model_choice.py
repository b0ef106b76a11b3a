"""The Predict page's sidebar: which model predicts."""

import streamlit as st

from treetutor.text.numbers import counted
from treetutor_app.locations import page_script
from treetutor_app.state.ensemble_settings import ENSEMBLE_PAGES
from treetutor_app.state.ensembles import describe_row_count
from treetutor_app.state.set_ups import MODEL
from treetutor_app.state.study import LoadedTable
from treetutor_app.views.ensembles.sidebar import fitted_study
from treetutor_app.views.predict.predictor import Predictor
from treetutor_app.widgets.controls import pick, show_text
from treetutor_app.widgets.sidebar.choices import chosen_study

_MODELS = {MODEL.default: "As on Grow"} | {path: page.title for path, page in ENSEMBLE_PAGES.items()}


def chosen_predictor(data: LoadedTable) -> Predictor:
    with st.sidebar:
        pick("Model", MODEL, _MODELS, MODEL.get(), "An ensemble is as it is set up on its own page.")
    page = ENSEMBLE_PAGES.get(MODEL.get())
    if page is None:
        return Predictor.of_tree(chosen_study(data))
    with st.sidebar:
        summary, limit_place = st.empty(), st.empty()
        st.page_link(page_script(page.path), label="Change its settings", icon=":material/tune:")
    study = fitted_study(page, data, limit_place)
    method = page.methods[page.method]
    trees, rows = (
        counted(len(study.ensemble.trees), "tree"),
        describe_row_count(study.ensemble.training, "training"),
    )
    with summary:
        show_text(f"{method}: {trees}, from {rows}.", "aside")
    return Predictor.of_ensemble(study)
