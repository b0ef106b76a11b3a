"""What the server holds for one browser tab, such as its uploads, and how a reloaded page gets it back.

A reload starts a new session. The page leaves a secret for the next one in its tab, and with that the new
session takes over what the old one held, for as long as the server still waits for the old one.
"""

import secrets
import weakref
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

import streamlit as st

from treetutor_app.server import visitors

# Browsers give sessionStorage back to whoever reopens a closed tab. So the secret is there only between two
# pages, and counts only if the second began at once.
_SCRIPT = """export default ({ data, setStateValue }) => {
  const [NAME, HANDOVER_MS] = ["treetutor.tab", 10000];
  if (!window.treetutorTab) {
    const left = JSON.parse(sessionStorage.getItem(NAME));
    const isHandedOver = left?.at > performance.timeOrigin - HANDOVER_MS;
    const tab = (window.treetutorTab = { secret: isHandedOver ? left.secret : "" });
    sessionStorage.removeItem(NAME);
    addEventListener("pageshow", () => sessionStorage.removeItem(NAME));
    addEventListener("pagehide", () => {
      if (tab.secret) sessionStorage.setItem(NAME, JSON.stringify({ secret: tab.secret, at: Date.now() }));
    });
  }
  const tab = window.treetutorTab;
  if (data.waits || (tab.secret && tab.answered !== data.visit)) {
    setStateValue("answer", { visit: data.visit, secret: tab.secret });
  }
  tab.answered = data.visit;
  tab.secret = data.secret || tab.secret;
}"""
_KEY = "tab_memory"


class RestoreStatus(Enum):
    """What became of the things that this tab had before the present session."""

    AWAITED = auto()
    NOT_LOST = auto()
    LOST = auto()


@dataclass(eq=False)
class _Storage:
    session: str
    secret: str = field(default_factory=lambda: secrets.token_urlsafe(32))
    items: dict[str, Any] = field(default_factory=dict)


@dataclass
class _Tab:
    holdings: _Storage
    visit: str = field(default_factory=secrets.token_hex)
    recall: RestoreStatus | None = None
    has_reply: bool = False


# Only sessions keep these alive, so they go when the last session of their tab does.
_by_secret: weakref.WeakValueDictionary[str, _Storage] = weakref.WeakValueDictionary()


def tab_storage() -> dict[str, Any]:
    """Return this tab's storage, which is like the session's state but outlives a reload."""
    return _tab().holdings.items


def restore_status() -> RestoreStatus:
    return _tab().recall or RestoreStatus.NOT_LOST


def keep_over_reloads(is_needed: bool) -> None:
    """Exchange the secret with the browser. A tab with none answers only if that `is_needed`."""
    tab, key = _tab(), "browser-memory-tab"
    if tab.recall is None:
        tab.recall = RestoreStatus.AWAITED if is_needed else RestoreStatus.NOT_LOST
    answer = (st.session_state.get(key) or {}).get("answer")
    if not tab.has_reply and isinstance(answer, dict) and answer.get("visit") == tab.visit:
        _take_over(tab, answer)
    secret = tab.holdings.secret if tab_storage() else ""
    data = {"visit": tab.visit, "waits": tab.recall == RestoreStatus.AWAITED, "secret": secret}
    st.components.v2.component("tab_memory", js=_SCRIPT)(key=key, data=data, on_answer_change=lambda: None)


def _take_over(tab: _Tab, answer: Any) -> None:
    secret = str(answer.get("secret") or "")
    earlier = _by_secret.get(secret)
    tab.has_reply, tab.recall = True, RestoreStatus.LOST if secret else RestoreStatus.NOT_LOST
    if earlier and earlier.session in visitors.visits:
        earlier.session = visitors.session()
        earlier.items |= tab.holdings.items
        tab.holdings, tab.recall = earlier, RestoreStatus.NOT_LOST


def _tab() -> _Tab:
    if _KEY not in st.session_state:
        holdings = _Storage(visitors.session())
        _by_secret[holdings.secret], st.session_state[_KEY] = holdings, _Tab(holdings)
    tab: _Tab = st.session_state[_KEY]
    return tab
