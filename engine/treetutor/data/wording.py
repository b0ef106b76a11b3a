"""Small pieces of the reader's sentences."""

from collections.abc import Iterable

LONGEST_QUOTE = 40


def quoted(text: str) -> str:
    return f"“{text}”" if len(text) <= LONGEST_QUOTE else f"“{text[:LONGEST_QUOTE]}…”"


def listed(texts: Iterable[str], most: int = 4) -> str:
    everything = list(texts)
    parts = [quoted(text) for text in everything[:most]]
    if len(everything) > most:
        parts.append(f"{len(everything) - most:,} more")
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")
