"""The file that a visitor gave Predict. It stays in their session, and goes into their work file."""

from dataclasses import dataclass, field

import streamlit as st

from treetutor.data.options import ReadOptions
from treetutor_app.sources import File, Source

_TRIED, _WORKED, _WORKED_WITH = "second_file", "second_file_that_worked", "second_file_worked_with"


@dataclass(frozen=True)
class SecondFile:
    file: File
    options: ReadOptions = field(default_factory=ReadOptions)


def tried() -> SecondFile | None:
    second: SecondFile | None = st.session_state.get(_TRIED)
    return second


def last_that_worked() -> SecondFile | None:
    second: SecondFile | None = st.session_state.get(_WORKED)
    return second


def belonging_to(source: Source) -> SecondFile | None:
    """Only one that was predicted from this table, so that no file rides along in another table's work."""
    return last_that_worked() if st.session_state.get(_WORKED_WITH) == source.file.digest else None


def attempt(second: SecondFile) -> None:
    st.session_state[_TRIED] = second


def keep(second: SecondFile, source: Source) -> None:
    st.session_state.update({_TRIED: second, _WORKED: second, _WORKED_WITH: source.file.digest})


def remove() -> None:
    for key in (_TRIED, _WORKED, _WORKED_WITH):
        st.session_state.pop(key, None)
