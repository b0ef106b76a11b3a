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


def with_noun(number: str, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == '1' else plural or noun + 's'}"


def counted(count: int, noun: str) -> str:
    return with_noun(f"{count:,}", noun)


class Caution(str):
    """A note that data was lost or may be misread. Such notes come before the others."""

    __slots__ = ()
