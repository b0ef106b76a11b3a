"""Each page's own example: what completes a link that says nothing, and the buttons that offer it."""

import streamlit as st

from treetutor.explain.pruning.decision import METHOD_NAMES
from treetutor.text.messages import Message, tr
from treetutor_app.sitemap import BUILD, COMPARE, PRUNE
from treetutor_app.state import link, settings, sources
from treetutor_app.state.carry_over import TAKES_EXAMPLE
from treetutor_app.state.ensemble_settings import ENSEMBLE_PAGES
from treetutor_app.state.lecture.listing import LIST_NAME, PLACE_NAME
from treetutor_app.state.settings import ALL_ROWS, RANDOM_SPLIT, SPLIT
from treetutor_app.state.study import LoadedTable
from treetutor_app.widgets.controls import show_text
from treetutor_app.widgets.sidebar.split_settings import is_too_small_to_split, role_columns

_METHOD = settings.PRUNING["method"]
_EXAMPLES = {
    PRUNE: {"data": "exam", "rows": "160", "noise": "0.4", "data_seed": "360", "algorithm": "cart"},
    # C4.5 and CART disagree at its root.
    COMPARE: {"data": "wine"},
    **{path: {"data": page.example} for path, page in ENSEMBLE_PAGES.items()},
}
# Release 0.3.0's links to Prune could leave this table unsaid. Today's always name their table.
_PRUNE_IN_0_3 = {"data": "moons", "rows": "120", "noise": "0.35", "data_seed": "107", "algorithm": "cart"}
_ABOUT_PRUNING = {
    *(param.name for param in settings.TREE.values()),
    *(
        "prune_step",
        "prune_tab",
        "split",
        "validation",
        "test",
        "cut",
        "restored",
        "rows",
        "noise",
        "data_seed",
    ),
}


def default_to_example() -> None:
    """Make this page's example its defaults, unless the link names a table."""
    page = link.current_page()
    if link.is_chosen(sources.DATA.name):
        return
    if page == PRUNE and any(map(link.is_chosen, _ABOUT_PRUNING)):
        link.add_page_defaults(_PRUNE_IN_0_3)
    else:
        link.add_page_defaults(_EXAMPLES.get(page, {}), always_named=page == PRUNE)


def default_to_suggestions(data: LoadedTable) -> None:
    if TAKES_EXAMPLE.get():
        link.add_page_defaults(_suggestions(data))


def _suggestions(data: LoadedTable) -> dict[str, str]:
    """Suggest, where nothing is chosen, held-out rows on Build, and on Prune a method too."""
    page, schema = link.current_page(), data.schema
    if page not in (PRUNE, BUILD):
        return {}
    split = SPLIT.get() if link.is_chosen(SPLIT.name) else _suggested_split(data)
    suggested, pruning = {SPLIT.name: split}, settings.pruning_settings(schema)
    method = pruning.method_for(settings.growing_settings(schema), schema)
    if page == PRUNE and method == "none" and not pruning.early_stopping:
        without_split = "cost_complexity" if schema.is_regression else "pessimistic"
        suggested[_METHOD.name] = without_split if split == ALL_ROWS else "reduced_error"
    return {name: text for name, text in suggested.items() if not link.is_chosen(name)}


def _suggested_split(data: LoadedTable) -> str:
    if columns := role_columns(data):
        return next(iter(columns))
    return ALL_ROWS if is_too_small_to_split(data) else RANDOM_SPLIT


def suggestion_bar(data: LoadedTable) -> bool:
    """Offer what a link would have opened with. Returns whether there was anything to offer."""
    offered = {} if TAKES_EXAMPLE.get() else _suggestions(data)
    holds_out = offered.get(SPLIT.name, ALL_ROWS) != ALL_ROWS
    if method := offered.get(_METHOD.name):
        state = tr("This tree is not pruned.")
        offer = Message("{method}, with a test split") if holds_out else Message("Use: {method}")
        label = offer.tr(method=METHOD_NAMES[method])
    elif holds_out and link.current_page() == BUILD:
        state, label = tr("There are no test rows."), tr("Make a test split")
    else:
        return False
    with st.container(horizontal=True, vertical_alignment="center"):
        show_text(state)
        st.button(label, "widget.suggestion", type="primary", on_click=link.update, args=(offered,))
    return True


def example_button() -> None:
    """Show a button that opens the page's example, unless that is open already."""
    example = _EXAMPLES.get(link.current_page(), {})
    if not example.items() <= link.values().items():
        st.button(
            tr("Open this page’s example"),
            "widget.example",
            help=tr(
                "The example replaces your table and settings. The browser’s Back button returns to them."
            ),
            width="stretch",
            on_click=_open,
            args=(example,),
        )


def _open(example: dict[str, str]) -> None:
    link.restore(
        {name: text for name, text in link.values().items() if name in (LIST_NAME, PLACE_NAME)}, None
    )
    link.add_page_defaults(example)
    sources.DATA.set(example[sources.DATA.name])
