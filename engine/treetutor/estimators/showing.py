"""`show`: the player of a fitted model, for a notebook or a file."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from numbers import Integral
from pathlib import Path
from typing import Any

import pandas as pd

from treetutor.data.schema import Floats
from treetutor.ensembles.ensemble import checked_number
from treetutor.estimators.base import Estimator
from treetutor.estimators.imported import from_model
from treetutor.estimators.pipelines import last_step
from treetutor.export.stories import model_page
from treetutor.text.messages import tr


@dataclass(frozen=True, repr=False)
class Player:
    """A player that steps in a notebook. `html` is its whole page, which needs no server or network."""

    html: str
    height: int

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page. It holds values from the table's rows, unless `show` had `with_rows=False`."""
        Path(path).write_bytes(self.html.encode())

    def __repr__(self) -> str:
        return tr('A TreeTutor player. It shows in a trusted notebook, or use `.save("tree.html")`.')

    def _repr_html_(self) -> str:
        # In a frame of its own, the player shares no keys, styles or address with the notebook.
        return (
            f'<div><iframe title="{escape(tr("Tree player"))}" sandbox="allow-scripts allow-downloads" '
            f'allowfullscreen style="width:100%;height:{self.height:d}px;border:0" '
            f'srcdoc="{escape(self.html)}"></iframe></div>'
        )


def show(
    model: Any,
    X: Any = None,
    y: Any = None,
    *,
    pruning: bool = False,
    row: Any = None,
    member: int | None = None,
    with_rows: bool = True,
    height: int = 640,
) -> Player:
    """Make a player that steps through the growing of a fitted tree, or the rounds of an ensemble.

    Args:
        model: A fitted estimator, pipeline or search. For another library's, give its training rows as
            `X` and `y`.
        pruning: Show the pruning of the tree.
        row: Show how one row is predicted: a position in `X` (by default the training rows), counted from
            0, or the row's values as a Series, a dict or a list.
        member: Show the growing of the ensemble's tree `estimators_[member]`.
        with_rows: If False, the player holds the model but not the rows, so it has no data pane.
        height: The player's height in a notebook, in pixels.
    """
    steps, last = last_step(model)
    if isinstance(last, Estimator):
        model = last
    else:
        steps, model = None, from_model(model, None if y is None and row is not None else X, y)

    def encoded(rows: Any) -> Floats:
        values: Floats = model._values(rows if steps is None else steps.transform(rows))
        return values

    if isinstance(row, Integral) and X is not None:
        values = encoded(X)
        row = values[:, checked_number(int(row), values.shape[1], "row")]
    elif row is not None and not isinstance(row, Integral):
        row = _one_row(encoded, row)
    return Player(model_page(model._fitted(), pruning, row, member, with_rows), height)


def _one_row(encoded: Callable[[Any], Floats], row: Any) -> Any:
    if isinstance(row, dict | pd.Series):
        row = pd.DataFrame([dict(row)])
    values = encoded(row if getattr(row, "ndim", 1) == 2 else [list(row)])
    if values.shape[1] != 1:
        raise ValueError(f"row must be one row, not {values.shape[1]}.")
    return values[:, 0]
