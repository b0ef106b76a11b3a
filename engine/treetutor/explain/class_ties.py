"""Ties between classes: which classes tie, and why one of them wins."""

from treetutor.data.schema import Floats, Schema
from treetutor.text.markup import NOTHING, Written, listed, note
from treetutor.text.numbers import figure
from treetutor.tree.deciding import TIE_TOLERANCE, Deciding

# Tables and legends put the class that means yes first, so "listed first" would often name the loser.
FIRST_CLASS = "the first in the data's own order of classes"
_MOST_DECIMALS = 10


def tied_classes(shares: Floats, deciding: Deciding = Deciding()) -> list[int]:  # noqa: B008 (it is frozen)
    """The best class and any that tie with it, in the data's order."""
    return [code for code, is_best in enumerate(deciding.best_classes(shares[None])[0]) if is_best]


def tie_rule(deciding: Deciding, winner: int) -> str:
    """Which class of a tie was taken."""
    return "the root's majority class" if 0 < winner == deciding.favourite else FIRST_CLASS


def tie_note(schema: Schema, shares: Floats, how: str = "") -> Written:
    tied = [schema.classes[code] for code in tied_classes(shares)]
    if len(tied) == 1:
        return NOTHING
    return note("{} tie{}. The tie goes to {}, {}.", listed(tied), how, tied[0], FIRST_CLASS)


def decimals_to_see_lead(shares: Floats) -> int:
    """Enough that the largest share looks equal to another only if they tie."""
    best = float(shares.max())
    rival = float(shares[shares < best - TIE_TOLERANCE].max(initial=-1))
    return next((d for d in range(3, _MOST_DECIMALS) if figure(best, d) != figure(rival, d)), _MOST_DECIMALS)
