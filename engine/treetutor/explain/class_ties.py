"""Ties between classes: which classes tie, and why one of them wins."""

from treetutor.data.schema import Floats, Schema
from treetutor.text.markup import NOTHING, RichText, note
from treetutor.text.messages import Message, all_named, named, rich, tr
from treetutor.text.numbers import format_number
from treetutor.tree.decision_rule import TIE_TOLERANCE, DecisionRule

# Tables and legends put the class that means yes first, so "listed first" would often name the loser.
FIRST_CLASS = Message("the class that comes first in the table's own order")
_TIE = Message("There is a tie between {classes}.")
_MAX_DECIMALS = 10


def tied_classes(shares: Floats, decision_rule: DecisionRule = DecisionRule()) -> list[int]:  # noqa: B008 (it is frozen)
    """Return the best class and any that tie with it, in the data's order."""
    return [code for code, is_best in enumerate(decision_rule.best_classes(shares[None])[0]) if is_best]


def tie_rule(decision_rule: DecisionRule, winner: int) -> str:
    """Name the class that wins a tie, by its rule."""
    return tr("the root's majority class") if 0 < winner == decision_rule.favourite else str(FIRST_CLASS)


def tie_note(schema: Schema, shares: Floats, tie: Message = _TIE) -> RichText:
    """Say which classes tie and which wins, if any tie. `tie` has the slot `classes`."""
    tied = [schema.classes[code] for code in tied_classes(shares)]
    if len(tied) == 1:
        return NOTHING
    return note(tie.rich(classes=all_named(tied)), tie_outcome(tied[0], str(FIRST_CLASS)))


def tie_outcome(winner: str, rule: str) -> RichText:
    return rich("The tie goes to {winner}, {rule}.", winner=named(winner), rule=rule)


def decimals_to_separate_classes(shares: Floats) -> int:
    """Count the decimals needed to tell the largest share from the next, unless they tie."""
    best = float(shares.max())
    rival = float(shares[shares < best - TIE_TOLERANCE].max(initial=-1))
    return next(
        (d for d in range(3, _MAX_DECIMALS) if format_number(best, d) != format_number(rival, d)),
        _MAX_DECIMALS,
    )
