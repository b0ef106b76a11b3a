"""Thumbnails of an ensemble's members, each of which opens in the player."""

import base64

import streamlit as st

from treetutor.drawing.plane import PlotArea, RegionPlot
from treetutor.explain.ensembles.members import member_title
from treetutor.explain.ensembles.regions import EnsembleRegions
from treetutor.explain.growing.captions import node_size_text
from treetutor.text.markup import escape
from treetutor.text.messages import tr
from treetutor_app.server.caches import cached_view, digest, shared
from treetutor_app.state.ensemble_settings import EnsemblePage
from treetutor_app.state.ensembles import EnsembleStudy
from treetutor_app.state.link import Bounded, Param
from treetutor_app.views.ensembles.tabs import chosen_regions, regions_view
from treetutor_app.widgets.controls import show_text
from treetutor_app.widgets.player.playing import LAST, step_param

_COLUMNS, _ON_A_PAGE = 4, 8
_AREA = PlotArea(1, 1, 150, 110)


def opened_param(page: EnsemblePage) -> Param[int | None]:
    """The link's parameter for the open tree, which counts from 1."""
    return Param(page.named("tree"), None, Bounded(1, LAST), is_view=True)


def open_member(page: EnsemblePage, number: int) -> None:
    """Open a tree in the player, from a widget's callback. Trees are numbered from 0, as in the library."""
    opened_param(page).set(number + 1)
    step_param(page.named("tree_step")).clear()


def members_view(study: EnsembleStudy, n_rounds: int, latest: int) -> None:
    """The trees around the `latest`, beside what the rounds so far predict together."""
    ensemble, regions = study.ensemble, chosen_regions(study)
    first = max(min(latest - latest % _ON_A_PAGE, len(ensemble.trees) - _ON_A_PAGE), 0)
    numbers = range(first, min(first + _ON_A_PAGE, len(ensemble.trees)))
    apart, together = st.columns(2, gap="medium")
    with apart, st.container(key="thumbnails"):
        show_text(tr("What each tree predicts"), "title")
        for start in numbers[::_COLUMNS]:
            for column, number in zip(st.columns(_COLUMNS), range(start, numbers.stop), strict=False):
                with column:
                    _member(study, regions, number, number == latest)
        if len(numbers) < len(ensemble.trees):
            show_text(
                tr(
                    "These are {n} of the {total} trees. Move the player to see others.",
                    n=len(numbers),
                    total=len(ensemble.trees),
                ),
                "aside",
            )
    with together:
        cached_view(
            digest("together", study.key, regions.axes, n_rounds), lambda: regions_view(study, n_rounds)
        )


def _member(study: EnsembleStudy, regions: EnsembleRegions, number: int, is_played: bool) -> None:
    title = member_title(study.ensemble, number)
    drawn = shared(digest("thumbnail", study.key, regions.axes, number), lambda: _thumbnail(regions, number))
    st.html(
        f'<img src="{drawn}" alt="{escape(title)}" style="width:100%">'
        f'<p class="words aside"><b>{escape(title)}</b>\n{node_size_text(study.ensemble.trees[number])}</p>'
    )
    st.button(
        tr("Open", context="verb"),
        type="primary" if is_played else "secondary",
        key=f"open.{number}",
        on_click=open_member,
        args=(study.page, number),
        width="stretch",
    )


def _thumbnail(regions: EnsembleRegions, number: int) -> str:
    ensemble, own = regions.ensemble, regions.of_member(number)
    # A tree fitted to residuals answers with corrections, which centre on 0.
    reach = float(abs(own.outputs).max())
    plane = RegionPlot(ensemble.training, own, _AREA, (-reach, reach) if ensemble.fits_residuals else None)
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_AREA.width + 2} {_AREA.height + 2}">'
        f"{plane.regions(own)}{plane.border()}</svg>"
    )
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
