"""A model that a visitor uploaded, beside the chosen table. It stays with their tab, and is in no link."""

from dataclasses import replace

import streamlit as st

from treetutor.data.encoded import table_of
from treetutor.data.errors import TableError
from treetutor.data.limits import MEGABYTE
from treetutor.data.schema import Schema
from treetutor.ensembles.ensemble import Ensemble
from treetutor.export.model import Model
from treetutor.export.model_file import open_any_model
from treetutor.importers import opening
from treetutor.importers.model import ImportedModel
from treetutor.importers.rows import encode_attributes, encode_targets
from treetutor.player.imported.story import ImportedStory
from treetutor.player.standalone.stored_story import member_tree, stored_story
from treetutor.player.story import Story
from treetutor.text.messages import all_named, named, rich, sentences, tr
from treetutor_app.server.caches import digest, shared
from treetutor_app.server.memory import reserve
from treetutor_app.server.visitors import session
from treetutor_app.state.sources import File
from treetutor_app.state.study import LoadedTable
from treetutor_app.state.tab_memory import tab_storage
from treetutor_app.views.predict.predictor import Predictor
from treetutor_app.widgets.controls import show_text
from treetutor_app.widgets.player.playing import play, step_param
from treetutor_app.widgets.sidebar.table_picker import uploader

_FILE, _TREE, _VIEW = "model_file", "widget.model_file.tree", "widget.model_file.view"
_MAX_MEGABYTES, _MEMORY_PER_BYTE = 20, 12
_STEP = step_param("model_step")


def model_uploader() -> None:
    with st.sidebar.expander(tr("Open a model file"), key="fold.model_file"):
        label = tr("XGBoost's JSON, LightGBM's text, or a model saved by TreeTutor. Choose its table above.")
        uploader("model", lambda file: tab_storage().update({_FILE: file}), label)


def uploaded_predictor(data: LoadedTable) -> Predictor | None:
    """Open the visitor's model, if there is one. If it does not fit the table, say why and stop the page."""
    if (file := tab_storage().get(_FILE)) is None:
        return None
    with st.sidebar:
        origin = st.empty()
        st.button(tr("Remove this model"), on_click=tab_storage().pop, args=(_FILE, None))
    key = digest("model file", file.digest, file.name, data.key)
    try:
        predictor, assumed = shared(key, lambda: _opened(key, file, data))
    except (TableError, ValueError) as error:
        show_text(sentences(rich("{file} cannot be used.", file=named(file.name)), str(error)), "problem")
        st.stop()
    with origin:
        show_text(rich("The model is from the file {file}.", file=named(file.name)), "aside")
    with st.sidebar:
        views = {"splits": tr("The splits of a tree"), "row": tr("The prediction for a row")}
        st.radio(tr("Show"), views, format_func=views.__getitem__, key=_VIEW)
        if shows_splits(predictor) and predictor.trees[1:]:
            st.number_input(tr("Tree number"), 1, len(predictor.trees), key=f"{_TREE}.{key}")
        if assumed:
            show_text(assumed, "notice")
    return predictor


def shows_splits(predictor: Predictor) -> bool:
    return predictor.file_name != "" and st.session_state.get(_VIEW) != "row"


@st.fragment
def splits_player(predictor: Predictor) -> None:
    number, model = st.session_state.get(f"{_TREE}.{predictor.key}", 1) - 1, predictor.model
    key = digest("splits", predictor.key, number)

    def make() -> Story:
        if isinstance(model, ImportedModel):
            return ImportedStory(key, model, number)
        return stored_story(
            member_tree(model, number) if isinstance(model, Ensemble) else predictor.trees[0], key
        )

    play(shared(key, make), _STEP)


def _opened(key: str, file: File, data: LoadedTable) -> tuple[Predictor, str]:
    """Make the predictor, whose table is encoded as the model needs, and say what had to be assumed."""
    if len(file.content) > _MAX_MEGABYTES * MEGABYTE:
        raise TableError(tr("The file is over the limit of {limit} MB.", limit=_MAX_MEGABYTES))
    reserve(session(), _MEMORY_PER_BYTE * len(file.content))
    # A model file has its own names for the columns, which are never translated.
    data = replace(
        data, table=data.table.original, encoded=replace(data.encoded, schema=data.schema.original)
    )
    table, assumed = data.table, []
    if opening.is_our_file(file.content):
        saved = open_any_model(file.content)
        model, trees = saved.predictor, (saved.tree,) if isinstance(saved, Model) else saved.ensemble.trees
        if isinstance(model, ImportedModel):
            model = opening.imported(model.stored, table.X, table.y)
    else:
        model = opening.read_model_file(file.content, table.X, table.y)
        trees = model.trees
        if (classes := model.schema.classes) and classes[0] != "0":
            sentence = tr("We assume that the model's classes 0, 1, … are {names}.", names=all_named(classes))
            assumed.append(sentence)
    by_name = not isinstance(model, ImportedModel) or model.stored.has_names
    if not by_name:
        assumed.append(tr("The model has no attribute names, so we take the table's attributes in order."))
    schema = model.schema
    _require_fit(schema, data)
    values = encode_attributes(schema, table.frame if by_name else table.X, by_name)
    encoded = table_of(schema, values.copy(), encode_targets(schema, table.y), None)
    if isinstance(model, ImportedModel):
        model, trees = replace(model, table=encoded), model.trees
    own = replace(data, key=key, encoded=encoded)
    return Predictor(key, own, model, trees, None, encoded, file.name), sentences(*assumed).text


def _require_fit(schema: Schema, data: LoadedTable) -> None:
    if (schema.target, schema.is_regression) != (data.schema.target, data.schema.is_regression):
        kind = tr("a number") if schema.is_regression else tr("a class")
        raise TableError(
            tr(
                "The model predicts {target} as {kind}. Choose its table and its target.",
                target=named(schema.target),
                kind=kind,
            )
        )
    kinds = {column.name: column.kind for column in data.table.columns}
    if wrong := [
        each.name for each in schema.attributes if each.kind == "number" != kinds.get(each.name, "number")
    ]:
        raise TableError(
            tr(
                "The model needs numbers in {names}. Change their type on the Data page.",
                names=all_named(wrong),
            )
        )
