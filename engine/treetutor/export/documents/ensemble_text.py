"""An ensemble in a page of text: what it is, how it did as it grew, and which attributes it leans on."""

from collections.abc import Iterator

import numpy as np

from treetutor.ensembles.ensemble import Ensemble
from treetutor.ensembles.importance import impurity_importance
from treetutor.explain.ensembles.wording import wording_of
from treetutor.export.documents.labels import printable
from treetutor.text.messages import all_named, tr
from treetutor.text.numbers import format_percent

_MOST_ATTRIBUTES_LISTED = 10


def ensemble_text(ensemble: Ensemble) -> str:
    lines = list(wording_of(ensemble).summary())
    if ensemble.binned:
        lines.append(
            tr(
                "For {attributes}, thresholds were tried only between bins.",
                attributes=all_named(ensemble.binned),
            )
        )
    return printable("\n".join([*lines, *_importance(ensemble)])) + "\n"


def _importance(ensemble: Ensemble) -> Iterator[str]:
    shares, names = impurity_importance(ensemble), ensemble.schema.names
    if shares.any():
        yield tr("Impurity importance:")
    for index in np.argsort(-shares, kind="stable")[:_MOST_ATTRIBUTES_LISTED]:
        if shares[index]:
            yield f"  {names[index]}: {format_percent(shares[index])}"
