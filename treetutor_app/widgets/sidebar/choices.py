"""The shared sidebar. Each `chosen_...` function draws controls and returns what they lead to."""

import streamlit as st

from treetutor.growing.moves import Move
from treetutor_app.state import carry_over, hand_built, link, settings, sources
from treetutor_app.state.study import LoadedTable, Study, load_data, load_study
from treetutor_app.widgets import examples
from treetutor_app.widgets.controls import show_progress, stop_for_settings
from treetutor_app.widgets.sidebar.convention_settings import convention_settings
from treetutor_app.widgets.sidebar.growing_settings import algorithm_settings, stopping_settings
from treetutor_app.widgets.sidebar.pruning_settings import pruning_settings, row_settings
from treetutor_app.widgets.sidebar.table_picker import table_picker
from treetutor_app.widgets.sidebar.tree_banners import make_room_for, tree_banners
from treetutor_app.widgets.upload.reading_summary import reading_summary
from treetutor_app.widgets.upload.refusals import ask_for_file, show_broken_link, show_refusal


def chosen_data() -> LoadedTable:
    """Draw the table's controls and load it. Stops the page, with a message, if there is none."""
    hand_built.keep_in_link()
    examples.default_to_example()
    with st.sidebar:
        table_picker()
        examples.example_button()
    # Always one container, so that a message coming or going does not rebuild the player below it.
    with st.container(key="messages"):
        show_refusal()
        try:
            with show_progress("Reading the table"):
                source = sources.current()
                examples.default_to_suggestions(load_data(source))
                # A suggested split can take a column out of the attributes.
                data = load_data(source)
            carry_over.note_table(data)
            reading_summary(data)
            return data
        except sources.FileNeededError as needed:
            ask_for_file(str(needed))
        except ValueError as error:
            show_broken_link(error)
    link.publish()
    st.stop()


def chosen_study(data: LoadedTable, *, opens_pruning: bool = False) -> Study:
    """Draw the tree's controls and learn it. It is the hand-built tree if the visitor asked for that."""
    study = _study(data, hand_built.moves_on(data) if hand_built.SHOWN.get() else (), opens_pruning)
    with st.container(key="whose-tree"):
        make_room_for(tree_banners(study) + examples.suggestion_bar(data))
    return study


def chosen_algorithm_study(data: LoadedTable) -> Study:
    """Draw the tree's controls and learn the algorithm's own tree, even if one was built by hand."""
    study = _study(data, (), opens_pruning=False)
    with st.container(key="whose-tree"):
        make_room_for(examples.suggestion_bar(data))
    return study


def _study(data: LoadedTable, moves: tuple[Move, ...], opens_pruning: bool) -> Study:
    """Draw the settings and learn the tree. Stops the page, with a message, if they cannot be used."""
    carry_over.note_model(None)
    schema = data.schema
    growing, pruning = settings.growing_settings(schema), settings.pruning_settings(schema)
    with st.sidebar:
        algorithm_settings(schema, growing)
        stopping_settings(schema, growing)
        pruning_settings(data, growing, pruning, opens_pruning)
        row_settings(data, growing, pruning)
        convention_settings(schema, growing, pruning)
    with st.container(key="progress"):
        try:
            with show_progress("Growing the tree") as progress:
                return load_study(data, progress, moves)
        except ValueError as error:
            stop_for_settings(error)
