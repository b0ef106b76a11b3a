"""Small pieces of the reader's sentences."""

from collections.abc import Iterable

from treetutor.text.shortening import shortened

# A name that is quoted alone cannot be told from the others, so it has room for a survey's whole question.
_LONGEST_ALONE, _LONGEST_IN_A_LIST = 200, 40


def quoted(text: str) -> str:
    return f"“{shortened(text, (), _LONGEST_ALONE)}”"


def listed(texts: Iterable[str], most: int = 4) -> str:
    everything = list(texts)
    shown = everything[:most]
    parts = [quoted(shortened(text, shown, _LONGEST_IN_A_LIST)) for text in shown]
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
