"""A visitor's choices, kept as text in the session and mirrored in the page's address."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import streamlit as st

from treetutor_app.server.streamlit_insides import current_run

Value = TypeVar("Value")
Number = TypeVar("Number", int, float)

# The language is in the address but is no choice: it is in no saved file, and outlasts `restore`.
LANGUAGE = "lang"
_NOTHING = "none"


@dataclass
class _State:
    values: dict[str, str] = field(default_factory=dict)
    page_defaults: Mapping[str, str] = field(default_factory=dict)
    from_examples: dict[str, str] = field(default_factory=dict)
    published: dict[str, str] | None = None
    is_ahead_of_address: bool = False
    names_example: bool = False
    page: str = ""
    redirect: str | None = None
    language: str | None = None


_cached_state: ContextVar[_State | None] = ContextVar("link", default=None)


def _state() -> _State:
    return _cached_state.get() or st.session_state.setdefault("link", _State())


@contextmanager
def cached_for_run() -> Iterator[None]:
    """Cache the link for one run. A page reads hundreds of choices, and Streamlit's session is slow."""
    token = _cached_state.set(_state())
    try:
        yield
    finally:
        _cached_state.reset(token)


def is_from_menu() -> bool:
    """Whether this run came from the menu or a plain page link, both of which empty the address."""
    run = current_run()
    return not st.query_params and not (run and run.is_back_or_forward)


def read_address() -> dict[str, str]:
    """Take the choices from the address if a new link or Back changed it. Returns the earlier ones.

    The menu empties the address, and the choices must outlive that. They are put back before the navigation
    is drawn: any later, the history would gain an entry without them, and Back would land on it.
    """
    state, address = _state(), _without_language(st.query_params.to_dict())
    before = state.values
    if is_from_menu():
        if state.published or state.language:
            publish()
    elif address != state.published and not state.is_ahead_of_address:
        state.values = address
    return before


def arrive(page: str) -> None:
    state = _state()
    state.page, state.page_defaults, state.names_example = page, {}, False


def publish() -> None:
    """Write the choices into the browser's address."""
    state = _state()
    if st.query_params.to_dict() != (wanted := with_language(state.values)):
        st.query_params.from_dict(wanted)
    state.published, state.is_ahead_of_address = dict(state.values), False


def keep_language(code: str | None) -> None:
    """Keep in the address the language that the visitor asked for, if they did."""
    _state().language = code


def with_language(choices: Mapping[str, str]) -> dict[str, str]:
    """Complete a page link's choices. Adding the language on arrival would cost the history an entry."""
    code = _state().language
    return {**choices, LANGUAGE: code} if code else dict(choices)


def _without_language(choices: Mapping[str, str]) -> dict[str, str]:
    return {name: text for name, text in choices.items() if name != LANGUAGE}


def add_page_defaults(example: Mapping[str, str], *, always_named: bool = False) -> None:
    """Add to this page's defaults. They become the visitor's choices as soon as any choice is made.

    An example that is `always_named` does so even when only the step or the tab changes.
    """
    state = _state()
    state.names_example |= always_named
    state.page_defaults = {**state.page_defaults, **example}


def values() -> dict[str, str]:
    state = _state()
    return {**state.page_defaults, **state.values}


def is_chosen(name: str) -> bool:
    return name in _state().values


def is_own(name: str) -> bool:
    """Whether the visitor made this choice, and did not merely get it from a page's example."""
    state = _state()
    return name in state.values and state.values[name] != state.from_examples.get(name)


def has_choices() -> bool:
    return bool(_state().values)


def update(choices: Mapping[str, str | None]) -> None:
    """Set several choices. None clears one."""
    for name, text in choices.items():
        if text is None:
            verbatim(name).clear()
        else:
            verbatim(name).set(text)


def current_page() -> str:
    return _state().page


def restore(choices: Mapping[str, str], page: str | None) -> None:
    """Replace every choice, and go to `page` if it is given."""
    state = _state()
    state.values, state.page_defaults, state.from_examples = _without_language(choices), {}, {}
    state.redirect, state.is_ahead_of_address = page, True


@contextmanager
def undone_on_error() -> Iterator[None]:
    state = _state()
    before = dict(state.values), state.page_defaults
    try:
        yield
    except ValueError:
        state.values, state.page_defaults = before
        raise


@contextmanager
def with_choices(choices: Mapping[str, str], page: str = "") -> Iterator[None]:
    """Make params read these choices, and no others, within the block. They may be another `page`'s."""
    state = _state()
    before = state.values, state.page_defaults, state.names_example, state.page
    state.values, state.page_defaults, state.page = dict(choices), {}, page or state.page
    try:
        yield
    finally:
        state.values, state.page_defaults, state.names_example, state.page = before


def take_redirect() -> str | None:
    state = _state()
    page, state.redirect = state.redirect, None
    return page


@dataclass(frozen=True)
class Param(Generic[Value]):
    """One choice. Text that `parse` refuses with a ValueError counts as not given.

    A param that `is_view` says only where the visitor is looking, and changes no result.
    """

    name: str
    default: Value
    parse: Callable[[str], Value]
    write: Callable[[Any], str] = str
    is_view: bool = False

    def get(self) -> Value:
        return self.get_or(self.default)

    def get_or(self, default: Value) -> Value:
        text = values().get(self.name)
        if text is None:
            return default
        try:
            return self.default if text == _NOTHING and self.default is None else self.parse(text)
        except (ValueError, OverflowError):
            return default

    def set(self, value: Value) -> None:
        self._change()[self.name] = _NOTHING if value is None else self.write(value)

    def clear(self) -> None:
        self._change().pop(self.name, None)

    def _change(self) -> dict[str, str]:
        state = _state()
        state.is_ahead_of_address = True
        if not self.is_view or state.names_example:
            state.from_examples |= {
                name: text for name, text in state.page_defaults.items() if not is_chosen(name)
            }
            state.from_examples.pop(self.name, None)
            state.values, state.page_defaults = values(), {}
        return state.values


def one_of(allowed: Collection[Any]) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        if text not in allowed:
            raise ValueError(text)
        return text

    return parse


@dataclass(frozen=True)
class Bounded(Generic[Number]):
    """A parser that clamps a number, so that no link can ask for unbounded work."""

    low: Number
    high: Number

    def __call__(self, text: str) -> Number:
        number = type(self.low)(text)
        if not math.isfinite(number):
            raise ValueError(text)
        return min(max(number, self.low), self.high)


def switch(name: str, default: bool = False, *, is_view: bool = False) -> Param[bool]:
    yes_or_no = one_of(("yes", "no"))
    return Param(
        name, default, lambda text: yes_or_no(text) == "yes", lambda on: "yes" if on else "no", is_view
    )


def verbatim(name: str, *, is_view: bool = False) -> Param[str]:
    """Make a param for plain text, such as a column's name. Empty means not given."""
    return Param(name, "", str, is_view=is_view)
