"""Widgets bound to a link's params, and text that is never read as Markdown."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any, Literal, NoReturn, TypeVar

import streamlit as st

from treetutor.jit.cancelling import at_checkpoints
from treetutor.jit.compiling import warming
from treetutor.pruning.size_choice import Progress
from treetutor.text.markup import Part, as_rich_text
from treetutor.text.messages import Message, sentences, tr
from treetutor_app.server import visitors
from treetutor_app.server.caches import digest
from treetutor_app.server.queueing import RefusedError, TaskStatus
from treetutor_app.server.streamlit_insides import is_widget_drawn
from treetutor_app.state import link, settings
from treetutor_app.state.link import Bounded, Param

Value = TypeVar("Value")

# A user's text in a message is bold or in quotation marks, and keeps any backticks of its own.
_CODE_OR_USERS_TEXT = re.compile("`([^`]+)`|<b>.*?</b>|“.*?”|「.*?」", re.DOTALL)
_CHART_TOOLS = {"displaylogo": False, "modeBarButtonsToRemove": ["select2d", "lasso2d", "autoScale2d"]}


def show_text(
    text: Part, kind: Literal["", "aside", "title", "lead", "notice", "success", "problem"] = ""
) -> None:
    """Show a paragraph. Use this for any text that may hold a user's names or values."""
    role = ' role="alert"' if kind in ("success", "problem") else ""
    html = as_rich_text(text).html
    if kind == "problem":
        html = _CODE_OR_USERS_TEXT.sub(
            lambda found: f"<code>{found[1]}</code>" if found[1] else found[0], html
        )
    st.html(f'<p class="words {kind}"{role}>{html}</p>')


def stop_for_settings(error: ValueError) -> NoReturn:
    show_text(sentences(str(error), tr("Change the settings in the sidebar to continue.")), "problem")
    link.publish()
    st.stop()


def in_scikit_learn(help: str, name: str) -> str:
    """End a setting's help with its name in scikit-learn."""
    return sentences(help, tr("In scikit-learn: `{name}`.", name=name)).text


def escape_label(text: str) -> str:
    """Quote a user's text for a widget's label. In a code span, Markdown leaves it alone."""
    return "`{}`".format(" ".join(text.replace("`", "'").split()))


def value_args(key: str, value: Value, on_change: Callable[[Value], object]) -> dict[str, Any]:
    """Return the arguments that make a widget show `value` and report a change, with no state of its own."""
    key = f"widget.{key}"
    # Until the browser has drawn the widget on this page, every run must tell it the value, or it would start
    # on its first option and report that as a change. Telling it afterwards would wipe what is being typed.
    page, shown_on = link.current_page(), st.session_state.setdefault("widgets_pages", {})
    is_drawn = key in st.session_state and shown_on.get(key) == page and is_widget_drawn(key)
    shown_on[key] = page
    if not is_drawn or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def param_args(param: Param[Value]) -> dict[str, Any]:
    """Return the arguments that make a widget show and set a param."""
    return value_args(param.name, param.get(), param.set)


def bounds(param: Param[Any]) -> dict[str, Any]:
    assert isinstance(param.parse, Bounded)
    return {"min_value": param.parse.low, "max_value": param.parse.high}


def select(
    label: str,
    key: str,
    options: Mapping[Any, str | Message],
    value: Any,
    on_change: Callable[[Any], object],
    **more: Any,
) -> None:
    """Show a select box of values and their titles. The browser answers by title, so those are in the key."""
    titles = {option: str(title) for option, title in options.items()}
    arguments = value_args(f"{key}.{digest(list(titles.values()))[:8]}", value, on_change)
    st.selectbox(label, list(titles), format_func=titles.__getitem__, **arguments, **more)


def pick(
    label: str, param: Param[Any], options: Mapping[Any, str | Message], value: Any, help: str | None = None
) -> None:
    """Show a select box that sets a param. `value` is the option to show as chosen."""
    select(label, param.name, options, value, param.set, help=help)


def setting_input(label: str, name: str, help: str, when_empty: str = "", **options: Any) -> None:
    """Show a number input for a field of Settings or Pruning. With `when_empty` it can be cleared."""
    param = settings.TREE[name]
    if when_empty:
        options |= {"value": None, "placeholder": when_empty}
    st.number_input(
        label, help=help, **bounds(param), **options, **value_args(name, settings.chosen(name), param.set)
    )


@contextmanager
def show_progress(doing: str) -> Iterator[Progress]:
    """Show the progress, or the place in the queue, of cached work that may be long."""
    # The work stops if nobody wants it any more. If it is refused, the page stops with a message.
    place, spinner, has_begun = st.empty(), ExitStack(), False

    def begin() -> None:
        nonlocal has_begun
        if not has_begun:
            has_begun = True
            spinner.enter_context(place.spinner(sentences(f"{doing}…", _compiling_note()).text))

    def draw(status: TaskStatus) -> None:
        begin()
        if status.place:
            place.progress(0, _place_in_queue(status.place))
        elif status.total:
            text = tr("{task}: {done} of {total}", task=doing, done=status.done, total=status.total)
            place.progress(status.done / status.total, text)
        else:
            place.empty()

    try:
        with (
            spinner,
            visitors.waiting(begin, draw, is_large=visitors.is_on_large_table) as task,
            at_checkpoints(task.check),
        ):
            yield task.report
    except RefusedError as error:
        with place:
            show_text(str(error), "problem")
        link.publish()
        st.stop()
    except ValueError:
        place.empty()
        raise
    if has_begun:
        place.empty()


def _compiling_note() -> str:
    if not warming.is_under_way:
        return ""
    return tr("TreeTutor is still compiling after its installation, so a large table may take a few minutes.")


def _place_in_queue(place: int) -> str:
    if place == 1:
        return tr("The server is busy with other large tasks. Your task is next.")
    return tr(
        "The server is busy with other large tasks. Your task is number {place} in the queue.", place=place
    )


def chart(figure: Any, key: str, **options: Any) -> Any:
    return st.plotly_chart(figure, key=f"chart.{key}", config=_CHART_TOOLS, **options)
