"""What the two boosting pages share: worked examples, the settings of a run, and a round's rows."""

from collections.abc import Mapping

import pandas as pd

from treetutor.data.schema import Integers
from treetutor.explain.ensembles.boosting import Columns
from treetutor.text.messages import Message, tr
from treetutor_app.state import link, sources
from treetutor_app.state.ensemble_settings import TEST_PERCENT, EnsemblePage
from treetutor_app.state.ensembles import EnsembleStudy
from treetutor_app.views.ensembles.sidebar import depth_setting, field_number
from treetutor_app.widgets.controls import select, show_text
from treetutor_app.widgets.grids import first_row_shown, rows_shown, show_rows

_MOST_ATTRIBUTES_SHOWN = 2
_TALLEST_GRID = 530


def example_picker(page: EnsemblePage, examples: Mapping[str, Message]) -> None:
    """Offer built-in tables, by title. Choosing one resets the visitor's settings of this page."""
    params = [TEST_PERCENT, *(page.param(name) for name in page.parsers if name != "method")]

    def choose(slug: str | None) -> None:
        if slug is not None:
            sources.use(sources.builtin(slug))
            for name in (
                TEST_PERCENT.name,
                *(one for one in link.values() if one.startswith(page.named(""))),
            ):
                if name != page.named("method"):
                    link.verbatim(name).clear()

    slug = sources.DATA.get()
    is_untouched = not any(link.is_chosen(param.name) for param in (*params, sources.TARGET, sources.READ))
    select(
        tr("Example"),
        page.named("example"),
        examples,
        slug if slug in examples and is_untouched else None,
        choose,
        index=None,
        placeholder=tr("Choose one"),
        help=tr("An example sets the table and every setting of this page."),
    )


def run_settings(page: EnsemblePage, rate_help: str, usual_depth: int | None = None) -> None:
    help = tr("Each round adds a tree to the ensemble. Boosting may stop sooner.")
    field_number(page, "n_estimators", page.count_label, help)
    field_number(page, "learning_rate", tr("Learning rate"), rate_help, step=0.05, format="%g")
    depth_setting(page, usual_depth or "")


def round_rows(study: EnsembleStudy, rows: Integers, columns: Columns) -> None:
    """A stretch of these training rows, as the table has them, followed by a round's figures."""
    schema, whole = study.schema, study.data.table.frame
    own = [*(schema.names if len(schema.names) <= _MOST_ATTRIBUTES_SHOWN else []), schema.target]
    at_a_time = rows_shown(len(own) + len(columns))
    first = first_row_shown(study.page.named("rows"), len(whole), at_a_time)
    shown = rows[(first <= rows) & (rows < first + at_a_time)]
    frame = whole[own].iloc[shown]
    figures = {name: [cell(row) for row in shown.tolist()] for name, cell in columns.items()}
    show_rows(pd.concat([frame, pd.DataFrame(figures, frame.index)], axis=1), schema, tallest=_TALLEST_GRID)
    if len(rows) < len(whole):
        show_text(tr("Only the training rows are listed."), "aside")
