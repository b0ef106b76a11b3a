"""Keeping a little text in the visitor's own browser, so that it outlives a reload."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import streamlit as st

from treetutor.text.messages import tr

MOST_ENTRIES, _LONGEST_ENTRY = 2000, 500

# Entries are merged, so that two tabs do not erase each other's. The browser also counts how often they
# were forgotten. A tab that is behind in that count holds forgotten entries, so it is told and never writes.
_SCRIPT = """export default ({ data, parentElement, setTriggerValue }) => {
  const counter = `${data.name}.forgotten`;
  const forgotten = () => parseInt(localStorage.getItem(counter)) || 0;
  const kept = () => JSON.parse(localStorage.getItem(data.name)) ?? {};
  const tell = () => setTriggerValue("kept", { entries: kept(), forgotten: forgotten() });

  if (forgotten() < data.forgotten) {
    localStorage.removeItem(data.name);
    localStorage.setItem(counter, data.forgotten);
  }
  const hasNews = data.asks && Object.entries(kept()).some(([key, text]) => data.entries[key] !== text);
  if (hasNews || forgotten() > data.forgotten) {
    tell();
  } else {
    const merged = Object.entries({ ...kept(), ...data.entries });
    localStorage.setItem(data.name, JSON.stringify(Object.fromEntries(merged.slice(-data.most))));
  }

  const listen = ({ key }) => key === counter && tell();
  parentElement.stopListening?.();
  addEventListener("storage", listen);
  return (parentElement.stopListening = () => removeEventListener("storage", listen));
}"""


@dataclass
class _Sync:
    has_reply: bool = False
    n_forgotten: int = 0


def _sync(name: str) -> _Sync:
    sync: _Sync = st.session_state.setdefault(f"browser_memory.{name}", _Sync())
    return sync


def keep_in_browser(
    name: str,
    entries: Mapping[str, str],
    on_load: Callable[[dict[str, str]], None],
    clear: Callable[[], None],
) -> None:
    """Store entries in localStorage. `on_load` gets earlier ones; `clear` runs if another tab erases them."""
    sync, key = _sync(name), f"browser-memory-{name}"

    def on_report() -> None:
        sync.has_reply = True
        match st.session_state[key].get("kept"):
            case {"entries": dict(kept), "forgotten": int(n_forgotten)}:
                if n_forgotten > sync.n_forgotten:
                    sync.n_forgotten = n_forgotten
                    clear()
                if n_forgotten == sync.n_forgotten:
                    on_load(_bounded(kept))

    data = {
        "name": f"treetutor.{name}",
        "asks": not sync.has_reply,
        "entries": dict(entries),
        "forgotten": sync.n_forgotten,
        "most": MOST_ENTRIES,
    }
    st.components.v2.component("browser_memory", js=_SCRIPT)(key=key, data=data, on_kept_change=on_report)


def forget_button(name: str, clear: Callable[[], None]) -> None:
    """A button that forgets the entries here, in the browser and in its other tabs."""

    def forget() -> None:
        _sync(name).n_forgotten += 1
        clear()

    st.button(tr("Forget my answers"), type="tertiary", on_click=forget)


def _bounded(kept: dict[str, object]) -> dict[str, str]:
    latest = list(kept.items())[-MOST_ENTRIES:]
    return {key: text for key, text in latest if isinstance(text, str) and len(key + text) <= _LONGEST_ENTRY}
