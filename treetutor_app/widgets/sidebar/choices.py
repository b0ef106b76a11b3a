"""The shared sidebar. Each `chosen_...` function draws controls and returns what they lead to."""

from collections.abc import Callable

import streamlit as st

from treetutor.text.messages import tr
from treetutor_app.state import carry_over, hand_built, link, settings, sources
from treetutor_app.state.study import LoadedTable, Study, load_data, load_study
from treetutor_app.widgets import examples
from treetutor_app.widgets.controls import show_progress, stop_for_settings
from treetutor_app.widgets.sidebar.growing_settings import algorithm_settings, stopping_settings
from treetutor_app.widgets.sidebar.more_settings import more_settings
from treetutor_app.widgets.sidebar.pruning_settings import pruning_settings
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
            with show_progress(tr("Reading the table")):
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


def chosen_study(
    data: LoadedTable,
    *,
    opens_pruning: bool = False,
    by_hand: bool = True,
    view_settings: Callable[[Study], None] | None = None,
) -> Study:
    """Draw the tree's controls and learn it. Stops the page, with a message, if they cannot be used.

    With `by_hand`, it is the hand-built tree if the visitor asked for that. `view_settings` draws the page's
    own controls under More settings.
    """
    carry_over.note_model(None)
    schema = data.schema
    growing, pruning = settings.growing_settings(schema), settings.pruning_settings(schema)
    moves = hand_built.moves_on(data) if by_hand and hand_built.SHOWN.get() else ()
    with st.sidebar:
        algorithm_settings(schema, growing)
        stopping_settings(schema, growing)
        pruning_settings(data, growing, pruning, opens_pruning)
        place = more_settings(data, growing, pruning)
    with st.container(key="progress"):
        try:
            with show_progress(tr("Growing the tree")) as progress:
                study = load_study(data, progress, moves)
        except ValueError as error:
            stop_for_settings(error)
    if place is not None and view_settings:
        with place:
            view_settings(study)
    with st.container(key="whose-tree"):
        make_room_for((by_hand and tree_banners(study)) + examples.suggestion_bar(data))
    return study
