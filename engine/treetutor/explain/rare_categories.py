"""The wording for how an ensemble's member treats categories that have few rows."""

import numpy as np

from treetutor.data.schema import Integers
from treetutor.explain.working import Candidate, Working
from treetutor.growing.replay import Replay
from treetutor.splitting.groupings import MOST_LEVELS_TO_TRY_ALONE
from treetutor.text.markup import NOTHING, RichText, note
from treetutor.text.messages import all_named, rich, tr


def rare_values_note(replay: Replay) -> RichText:
    names = [name for name, _ in replay.settings.min_category_rows]
    if not names:
        return NOTHING
    return note(
        rich(
            "The rare categories of {attributes} are not sorted into groups one by one, because that would "
            "overfit.",
            attributes=all_named(names, 3),
        )
    )


def count_rare(working: Working, candidate: Candidate) -> int:
    """Count the rare values that the search kept together. It is 0 if the search was the usual one."""
    if not _min_rows(working, candidate):
        return 0
    sizes = _sizes(working, candidate)
    n_rare = int((sizes < _min_rows(working, candidate)).sum())
    return n_rare if n_rare > 1 and len(sizes) > 2 else 0


def rare_search(working: Working, candidate: Candidate) -> RichText:
    n_rare, minimum = count_rare(working, candidate), _min_rows(working, candidate)
    tried = (
        tr("This is the best of the {n} groupings that were tried.", n=candidate.n_tried)
        if candidate.n_tried > 1
        else ""
    )
    if n_rare == len(_sizes(working, candidate)):
        return note(
            tried,
            tr(
                "Every category has fewer than {minimum} rows here, so each is only tried alone against the "
                "rest.",
                minimum=minimum,
            ),
        )
    return note(
        tried,
        tr(
            "Here {n} categories have fewer than {minimum} rows each, and count as one category.",
            n=n_rare,
            minimum=minimum,
        ),
        tr("The categories are sorted by their mean, and that order is split in two.")
        if working.schema.is_regression
        else tr("The categories are sorted by class share, and that order is split in two."),
        tr("Each rare category is also tried alone against the rest.") if _tries_alone(candidate) else "",
    )


def why_too_rare(working: Working, candidate: Candidate) -> str:
    """Say in a few words how rare values leave no grouping allowed. Empty if they do not."""
    minimum = _min_rows(working, candidate)
    if minimum and not _tries_alone(candidate) and _sizes(working, candidate).max() < minimum:
        return tr("every category has fewer than {minimum} rows here", minimum=minimum)
    if count_rare(working, candidate):
        return tr(
            "with its rare categories together, no split leaves {n} row on each side",
            "with its rare categories together, no split leaves {n} rows on each side",
            n=candidate.minimum,
        )
    return ""


def _min_rows(working: Working, candidate: Candidate) -> int:
    return int(working.replay.training.min_level_rows[candidate.index])


def _sizes(working: Working, candidate: Candidate) -> Integers:
    column = working.column(candidate.index)
    return np.unique(column[~np.isnan(column)], return_counts=True)[1]


def _tries_alone(candidate: Candidate) -> bool:
    return len(candidate.attribute.levels) <= MOST_LEVELS_TO_TRY_ALONE
