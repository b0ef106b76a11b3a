"""The Predict page's sidebar: which model predicts."""

import streamlit as st

from treetutor.explain.scores import row_count
from treetutor.pruning.roles import Role
from treetutor.text.messages import Message, tr
from treetutor_app.locations import page_script
from treetutor_app.state.ensemble_settings import ENSEMBLE_PAGES
from treetutor_app.state.set_ups import MODEL
from treetutor_app.state.study import LoadedTable
from treetutor_app.views.ensembles.sidebar import fitted_study
from treetutor_app.views.predict.model_file import model_uploader, uploaded_predictor
from treetutor_app.views.predict.predictor import Predictor
from treetutor_app.widgets.controls import pick, show_text
from treetutor_app.widgets.sidebar.choices import chosen_study

_MODELS: dict[str, str | Message] = {
    MODEL.default: Message("The Grow page's model"),
    **{path: page.title for path, page in ENSEMBLE_PAGES.items()},
}


def chosen_predictor(data: LoadedTable) -> Predictor:
    if uploaded := uploaded_predictor(data):
        return uploaded
    with st.sidebar:
        pick(tr("Model"), MODEL, _MODELS, MODEL.get(), tr("An ensemble uses the settings from its own page."))
    model_uploader()
    page = ENSEMBLE_PAGES.get(MODEL.get())
    if page is None:
        return Predictor.of_tree(chosen_study(data))
    with st.sidebar:
        summary, limit_place = st.empty(), st.empty()
        st.page_link(page_script(page.path), label=tr("Change its settings"), icon=":material/tune:")
    study = fitted_study(page, data, limit_place)
    method, rows = (
        page.methods[page.method],
        row_count(int((study.ensemble.training.weights > 0).sum()), Role.TRAINING),
    )
    with summary:
        show_text(
            tr(
                "{method}: {n} tree, learned from {rows}.",
                "{method}: {n} trees, learned from {rows}.",
                method=method,
                n=len(study.ensemble.trees),
                rows=rows,
            ),
            "aside",
        )
    return Predictor.of_ensemble(study)
