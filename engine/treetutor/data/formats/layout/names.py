"""Column names: making them distinct, and finding one as the user typed it."""

import re
from collections.abc import Sequence

from treetutor.data.cells import PADDING
from treetutor.data.parsing.values.labels import composed
from treetutor.data.spellings import normalised_text
from treetutor.text.messages import all_named, named, tr


def name_columns(headings: Sequence[str | None]) -> tuple[list[str], list[str]]:
    """A distinct name for every heading, and notes on those that had to change."""
    wanted = [
        " ".join(composed(heading or "").strip(PADDING).splitlines()) or f"Column {position}"
        for position, heading in enumerate(headings, 1)
    ]
    names, taken = [], set(wanted)
    renamed: dict[str, list[str]] = {}
    for heading in wanted:
        name, copy = heading, 1
        if heading in renamed:
            while name in taken:
                copy += 1
                name = f"{heading} ({copy})"
        taken.add(name)
        names.append(name)
        renamed[heading] = [*renamed.get(heading, []), name]
    return names, [
        tr(
            "Several columns are called {name}. They are now {names}.",
            name=named(heading),
            names=all_named(copies),
        )
        for heading, copies in renamed.items()
        if len(copies) > 1
    ]


def name_key(name: str) -> str:
    return re.sub(r"[ _]", "", normalised_text(name).casefold())


def find_name(wanted: str, names: Sequence[str]) -> str | None:
    """The name itself, or else the only one that differs just in capitals, spacing or width."""
    if wanted in names:
        return wanted
    alike = [name for name in names if name_key(name) == name_key(wanted)]
    return alike[0] if len(alike) == 1 else None
