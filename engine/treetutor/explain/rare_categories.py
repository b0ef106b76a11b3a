"""The wording for how an ensemble's member treats categories that have few rows."""

import numpy as np

from treetutor.data.schema import Integers
from treetutor.explain.working import Candidate, Working
from treetutor.growing.replay import Replay
from treetutor.splitting.groupings import MOST_LEVELS_TO_TRY_ALONE
from treetutor.text.markup import NOTHING, RichText, listed, note
from treetutor.text.numbers import counted, format_count


def rare_values_note(replay: Replay) -> RichText:
    names = [name for name, _ in replay.settings.min_category_rows]
    if not names:
        return NOTHING
    return note(
        "Rare values of {} are not sorted into groups one by one, because that would overfit.",
        listed(names, 3),
    )


def count_rare(working: Working, candidate: Candidate) -> int:
    """Count the rare values that the search kept together. It is 0 if the search was the usual one."""
    if not _min_rows(working, candidate):
        return 0
    sizes = _sizes(working, candidate)
    n_rare = int((sizes < _min_rows(working, candidate)).sum())
    return n_rare if n_rare > 1 and len(sizes) > 2 else 0


def rare_search(working: Working, candidate: Candidate) -> RichText:
    n_rare = count_rare(working, candidate)
    tried = (
        f"The best of {format_count(candidate.n_tried)} groupings tried. " if candidate.n_tried > 1 else ""
    )
    if n_rare == len(_sizes(working, candidate)):
        return note(
            "{}Every value has {} here, so each is only tried alone against the rest.",
            tried,
            _too_few_rows(working, candidate),
        )
    key = "mean" if working.schema.is_regression else "class share"
    return note(
        "{}Here {} have {} each. These rare values count as one value when the values are put in order of "
        "{} and that order is cut.{}",
        tried,
        counted(n_rare, "value"),
        _too_few_rows(working, candidate),
        key,
        " Each rare value is also tried alone against the rest." if _tries_alone(candidate) else "",
    )


def why_too_rare(working: Working, candidate: Candidate) -> str:
    """Say in a few words how rare values leave no grouping allowed. Empty if they do not."""
    min_rows = _min_rows(working, candidate)
    if min_rows and not _tries_alone(candidate) and _sizes(working, candidate).max() < min_rows:
        return f"every value has {_too_few_rows(working, candidate)} here"
    if count_rare(working, candidate):
        return (
            f"with its rare values together, no split leaves {counted(candidate.minimum, 'row')} on each side"
        )
    return ""


def _min_rows(working: Working, candidate: Candidate) -> int:
    return int(working.replay.training.min_level_rows[candidate.index])


def _too_few_rows(working: Working, candidate: Candidate) -> str:
    min_rows = _min_rows(working, candidate)
    return "only one row" if min_rows == 2 else f"fewer than {min_rows} rows"


def _sizes(working: Working, candidate: Candidate) -> Integers:
    column = working.column(candidate.index)
    return np.unique(column[~np.isnan(column)], return_counts=True)[1]


def _tries_alone(candidate: Candidate) -> bool:
    return len(candidate.attribute.levels) <= MOST_LEVELS_TO_TRY_ALONE
