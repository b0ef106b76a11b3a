"""Which exercise is open: its topic, its number and its table, all kept in the link."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import streamlit as st

from treetutor.data.table import Table
from treetutor.teaching.exercises import TOPICS, Exercise, ExerciseError, make_exercise
from treetutor.teaching.worksheets.variants import MOST_SEED
from treetutor.text.messages import Message, sentences, tr
from treetutor_app.server.caches import digest, shared
from treetutor_app.state import link
from treetutor_app.state.link import Bounded, Param, one_of
from treetutor_app.state.study import LoadedTable
from treetutor_app.widgets.controls import bounds, param_args, pick, show_text
from treetutor_app.widgets.sidebar.choices import chosen_data

_MOST_NUMBERS_TRIED = 8
_ROWS = {"generated": Message("A new table each time"), "table": Message("A built-in or uploaded table")}

TOPIC = Param("topic", "entropy", one_of(TOPICS))
SEED = Param("practice_seed", 1, Bounded(0, MOST_SEED))
ON = Param("practice_on", "generated", one_of(_ROWS))


class OpenExercise(NamedTuple):
    """The open exercise, and its data unless the table is generated."""

    exercise: Exercise
    data: LoadedTable | None

    @property
    def table(self) -> Table | None:
        return _table_of(self.data)


def chosen_exercise() -> OpenExercise:
    """Show the sidebar and give its exercise. Stops the page if the table does not suit the topic."""
    topic, seed = TOPIC.get(), SEED.get()
    with st.sidebar:
        pick(tr("Topic"), TOPIC, TOPICS, topic)
        st.number_input(
            tr("Exercise number"),
            help=tr("The same number always gives the same exercise."),
            **bounds(SEED),
            **param_args(SEED),
        )
        st.radio(
            tr("Practise with"), list(_ROWS), format_func=lambda rows: str(_ROWS[rows]), **param_args(ON)
        )
    data = chosen_data() if ON.get() == "table" else None
    try:
        return _choice(topic, seed, data)
    except ExerciseError as error:
        show_text(sentences(str(error), tr("Choose another table or topic in the sidebar.")), "problem")
        st.button(tr("Use a generated table"), on_click=ON.set, args=("generated",))
    link.publish()
    st.stop()


def next_exercise(after: OpenExercise) -> None:
    """Move on to the next seed that gives a different exercise."""
    for step in range(1, _MOST_NUMBERS_TRIED + 1):
        seed = (after.exercise.seed + step) % (MOST_SEED + 1)
        with suppress(ExerciseError):
            if _choice(after.exercise.topic, seed, after.data).exercise.digest != after.exercise.digest:
                SEED.set(seed)
                return
    st.toast(tr("This table has no other exercise on this topic. Choose another table or topic."))


def _choice(topic: str, seed: int, data: LoadedTable | None) -> OpenExercise:
    key = digest("exercise", topic, seed, data and data.key)
    return OpenExercise(shared(key, lambda: make_exercise(topic, seed, _table_of(data))), data)


def _table_of(data: LoadedTable | None) -> Table | None:
    """The table to set exercises on, without the column that says which rows train."""
    if data is None or data.role_column is None:
        return data.table if data else None
    columns = (replace(one, used=one.used and one.name != data.role_column) for one in data.table.columns)
    return replace(data.table, columns=tuple(columns))
