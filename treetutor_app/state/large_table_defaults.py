"""The starting settings for a large upload, on which ID3 would grow thousands of leaves.

They are written into the link like any others, so a link or a work file without them keeps its meaning.
"""

from treetutor.data.table import Table
from treetutor_app.state import link, settings

FEWEST_ROWS = 500
DEPTH = 7
MOST_LEAVES = 2**DEPTH
TREE = {"algorithm": "cart", "max_depth": str(DEPTH), "pruning": "cost_complexity"}
_SETTINGS = TREE | {"split": settings.RANDOM_SPLIT, "validation": "0"}
_ABOUT_THE_TREE = {
    param.name for param in (*settings.GROWING.values(), *settings.PRUNING.values(), settings.CONVENTION)
} - {"seed", "tie_order"}
# The names of the settings that were made for the visitor, or _OWN if theirs were left alone.
_MADE = link.verbatim("start")
_OWN = "own"


def is_large(table: Table) -> bool:
    return len(table.frame) >= FEWEST_ROWS


def is_in_link() -> bool:
    return bool(_MADE.get())


def was_declined() -> bool:
    return _MADE.get() == _OWN


def is_in_effect() -> bool:
    """Whether the tree is still the one that was chosen for the visitor."""
    return _untouched() >= TREE.keys() and not own_choices() & _ABOUT_THE_TREE


def own_choices() -> set[str]:
    return set(filter(link.is_own, link.values())) - _untouched()


def on_new_table(is_large_upload: bool, own: set[str]) -> None:
    """Drop the last table's starting settings, and apply this one's unless the visitor has their own."""
    link.update(dict.fromkeys(_untouched()))
    _MADE.clear()
    if not is_large_upload:
        return
    if own & _ABOUT_THE_TREE:
        _MADE.set(_OWN)
    else:
        apply(own)


def apply(own: set[str]) -> None:
    made = {name: text for name, text in _SETTINGS.items() if name in TREE or name not in own}
    link.update(dict.fromkeys(_ABOUT_THE_TREE))
    link.update(made)
    _MADE.set(".".join(made))


def _untouched() -> set[str]:
    made, values = _MADE.get().split("."), link.values()
    return {name for name, text in _SETTINGS.items() if name in made and values.get(name) == text}
