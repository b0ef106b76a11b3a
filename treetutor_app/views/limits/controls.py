"""What the experiments' panels share: their controls, their choice of a table, and their cache."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import streamlit as st

from treetutor.data.encoded import EncodedTable
from treetutor.teaching.limits.scoring import UnsuitableTableError
from treetutor.text.messages import Message, tr, tr_data
from treetutor_app.server.caches import digest, shared
from treetutor_app.state.catalogue import CATALOGUE, encoded_builtin
from treetutor_app.state.link import Bounded, Param, one_of
from treetutor_app.widgets.controls import bounds, param_args, pick, show_text, stop_for_settings, value_args
from treetutor_app.widgets.player.presenting import offer_values, offer_views
from treetutor_app.widgets.sidebar.choices import chosen_data

Result = TypeVar("Result")

SEED = Param("limits_seed", 0, Bounded(0, 9999))
_OTHER = "other"
_TABLES_BY_CLICKER = 3


def slider(
    label: str, param: Param[Any], help: str | None = None, scenes: Sequence[Any] = (), **options: Any
) -> Any:
    """Show a slider in the sidebar and give its value. A clicker goes from the default through `scenes`."""
    if scenes:
        offer_values(param, *scenes)
    st.sidebar.slider(label, help=help, **bounds(param), **param_args(param), **options)
    return param.get()


def depth_slider(param: Param[int], scenes: Sequence[int] = ()) -> int:
    return int(slider(tr("Maximum depth"), param, tr("In scikit-learn: `{name}`.", name="max_depth"), scenes))


def choice(label: str, name: str, titles: Mapping[str, str | Message], scenes: Iterable[str] = ()) -> str:
    """Show a list in the sidebar and give its value. A clicker goes from the first through `scenes`."""
    param = Param(name, next(iter(titles)), one_of(titles))
    if scenes:
        offer_values(param, *scenes)
        # Present hides the sidebar, and the class must still see what the clicker chose.
        with st.container(key="scene-name"):
            show_text(tr("{setting}: {value}", setting=label, value=titles[param.get()]))
    with st.sidebar:
        pick(label, param, titles, param.get())
    return param.get()


def one_view_of(name: str, views: Mapping[str, tuple[str, Callable[[], None]]]) -> None:
    """Show a choice of experiments, and the chosen one. Each has a title and a function that shows it."""
    param = Param(name, next(iter(views)), one_of(views), is_view=True)
    offer_views(param, list(views))
    arguments = value_args(name, param.get(), param.set)
    st.sidebar.radio(tr("Experiment"), list(views), format_func=lambda view: views[view][0], **arguments)
    views[param.get()][1]()


def seed() -> int:
    st.sidebar.number_input(tr("Random seed"), **bounds(SEED), **param_args(SEED))
    return SEED.get()


def chosen_table(
    name: str,
    slugs: tuple[str, ...],
    made: Mapping[str, tuple[Message, Callable[[], EncodedTable]]] | None = None,
) -> tuple[str, EncodedTable]:
    """One of an experiment's examples, or the table that the other pages use. Gives a key for it too."""
    made = made or {}
    titles = {slug: str(title) for slug, (title, _) in made.items()}
    titles |= {slug: tr_data(CATALOGUE[slug].title) for slug in slugs}
    slug = choice(
        tr("Table"),
        name,
        titles | {_OTHER: tr("Another table, or your own")},
        list(titles)[:_TABLES_BY_CLICKER],
    )
    if slug == _OTHER:
        data = chosen_data()
        return data.key, data.encoded
    return slug, run(("table", slug), made[slug][1] if slug in made else lambda: encoded_builtin(slug))


def run(choices: tuple[object, ...], experiment: Callable[[], Result]) -> Result:
    """Run an experiment, or take its result from the cache that all visitors share."""
    return shared(digest("limits", *choices), experiment)


@contextmanager
def stopping_on_error() -> Iterator[None]:
    """Stops the page, with the reason, if the table does not suit the experiment."""
    try:
        yield
    except UnsuitableTableError as error:
        stop_for_settings(error)
