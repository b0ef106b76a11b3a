"""Keeping a little text in the visitor's own browser, so that it outlives a reload."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import streamlit as st

from treetutor_app import tab_memory

MOST_ENTRIES, _LONGEST_ENTRY = 2000, 500
_RECALLING = "browser_memory.is_recalling"

# Entries are merged, so that two tabs do not erase each other's. One that is null is deleted.
_SCRIPT = """export default ({ data, setTriggerValue }) => {
  const kept = JSON.parse(localStorage.getItem(data.name)) ?? {};
  if (data.asks && Object.entries(kept).some(([key, text]) => data.entries[key] !== text)) {
    return setTriggerValue("kept", kept);
  }
  const merged = Object.entries({ ...kept, ...data.entries }).filter(([, text]) => text !== null);
  localStorage.setItem(data.name, JSON.stringify(Object.fromEntries(merged.slice(-data.most))));
}"""


@dataclass
class _Exchange:
    has_heard: bool = False
    known: set[str] = field(default_factory=set)


def keep_in_browser(name: str, entries: Mapping[str, str], take_up: Callable[[dict[str, str]], None]) -> None:
    """`take_up` is given what an earlier visit left, once. What then drops out of `entries` is forgotten."""
    exchange: _Exchange = st.session_state.setdefault(f"browser_memory.{name}", _Exchange())
    key = f"browser-memory-{name}"

    def hear() -> None:
        kept = _bounded(st.session_state[key].get("kept"))
        exchange.has_heard = st.session_state[_RECALLING] = True
        exchange.known.update(kept)
        take_up(kept)

    st.session_state[_RECALLING] = False
    exchange.known.update(entries)
    data = {
        "name": f"treetutor.{name}",
        "asks": not exchange.has_heard,
        "entries": dict.fromkeys(sorted(exchange.known)) | dict(entries),
        "most": MOST_ENTRIES,
    }
    st.components.v2.component("browser_memory", js=_SCRIPT)(key=key, data=data, on_kept_change=hear)


def is_recalling() -> bool:
    """This run may overtake the first, before the browser has drawn the widgets and taken their values."""
    return bool(st.session_state.get(_RECALLING)) or tab_memory.has_just_heard()


def _bounded(kept: object) -> dict[str, str]:
    latest = list(kept.items())[-MOST_ENTRIES:] if isinstance(kept, dict) else []
    return {key: text for key, text in latest if isinstance(text, str) and len(key + text) <= _LONGEST_ENTRY}
