"""Pieces of the plain-text messages about a user's file."""

from collections.abc import Iterable

from treetutor.text.shortening import shorten

# A name that is quoted alone cannot be told from the others, so it has room for a survey's whole question.
_LONGEST_ALONE, _LONGEST_IN_A_LIST = 200, 40


def quoted(text: str) -> str:
    return f"“{shorten(text, (), _LONGEST_ALONE)}”"


def listed(texts: Iterable[str], most: int = 4) -> str:
    """Quote and join texts: “a”, “b” and “c”. Past `most`, the rest are counted."""
    everything = list(texts)
    shown = everything[:most]
    parts = [quoted(shorten(text, shown, _LONGEST_IN_A_LIST)) for text in shown]
    if len(everything) > most:
        parts.append(f"{len(everything) - most:,} more")
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def counted(count: int, noun: str) -> str:
    """Write a whole count with its noun, always grouping thousands: "1 row", "1,200 rows"."""
    return f"{count:,} {noun if count == 1 else noun + 's'}"
