"""An ensemble in a page of text: what it is, how it did as it grew, and which attributes it leans on."""

from collections.abc import Iterator

import numpy as np

from treetutor.ensembles.ensemble import Ensemble
from treetutor.ensembles.importance import impurity_importance
from treetutor.explain.ensembles.wording import wording_of
from treetutor.export.documents.labels import printable
from treetutor.text.numbers import format_percent
from treetutor.text.wording import listed

_MOST_ATTRIBUTES_LISTED = 10


def ensemble_text(ensemble: Ensemble) -> str:
    lines = list(wording_of(ensemble).summary())
    if ensemble.binned:
        lines.append(f"Cuts were tried only between bins for {listed(ensemble.binned)}.")
    return printable("\n".join([*lines, *_importance(ensemble)])) + "\n"


def _importance(ensemble: Ensemble) -> Iterator[str]:
    shares, names = impurity_importance(ensemble), ensemble.schema.names
    if shares.any():
        yield "Share of the impurity removed:"
    for index in np.argsort(-shares, kind="stable")[:_MOST_ATTRIBUTES_LISTED]:
        if shares[index]:
            yield f"  {names[index]}: {format_percent(shares[index])}"
