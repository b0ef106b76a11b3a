"""Where C4.5 and C5.0 differ from the textbooks at a numeric candidate."""

from enum import StrEnum

from treetutor.explain.working import Candidate, Working
from treetutor.splitting.choices import Placement
from treetutor.text.messages import tr
from treetutor.tree.conditions import threshold_conditions, write_value


class ConventionCommand(StrEnum):
    """The commands that ask for a textbook's way in place of C4.5's."""

    MIDPOINT = "midpoint"
    NO_PENALTY = "no_penalty"


def why_negative(working: Working) -> str:
    """Say why the gains that follow in a list are below 0."""
    return tr(
        "Gains below 0 come from {algorithm}’s penalty. Most textbooks have no penalty.",
        algorithm=working.replay.settings.preset.title,
    )


def why_not_midpoint(working: Working, candidate: Candidate) -> str:
    """Say why a threshold is not midway between its neighbours, or nothing if it is."""
    if candidate.attribute.is_category or working.replay.choices.placement != Placement.OBSERVED:
        return ""
    record, attribute = working.examination.candidates[candidate.index], candidate.attribute
    low, high = float(record.low), float(record.high)
    midpoint = threshold_conditions(attribute, low / 2 + high / 2, (low, high), strict=False)[0].written
    threshold = working.split(candidate.index).conditions[0].written
    if threshold == midpoint:
        return ""
    return tr(
        "The threshold {threshold} is a value from the table. "
        "Most textbooks use {midpoint}, the midpoint of {low} and {high}.",
        threshold=threshold,
        midpoint=midpoint,
        low=write_value(attribute, low),
        high=write_value(attribute, high),
    )
