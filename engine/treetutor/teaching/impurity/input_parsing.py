"""Counts, splits and numbers as people type them. Each reader raises ValueError with the cause."""

import re
import unicodedata

Counts = tuple[float, ...]

MOST_ROWS = 1_000_000
MOST_CLASSES, MOST_BRANCHES, MOST_NUMBERS = 8, 8, 30
LONGEST_TEXT = 600
_LARGEST_NUMBER, _SMALLEST_COUNT = 1e12, 0.001
_DIGITS = r"(?:\d+\.?\d*|\.\d+)"
_BETWEEN_BRANCHES = re.compile(r"[\[\](){}【】|;/]|\band\b")
# The wide commas have a space built in, and are never part of a number.
_SIGNS = str.maketrans(dict.fromkeys("−–—", "-") | dict.fromkeys("、､，", ", "))
_WITH_COMMAS = r"[\d.]+(?:,\d[\d.]*)+"
_WITH_SPACES = r"(?<![\d.])[1-9]\d{0,2}(?: \d{3})+(?!\d)"


def read_counts(text: str) -> Counts:
    """Parse class counts from text such as "9, 5" or "[9+, 5−]"."""
    counts = tuple(count for group in _groups(_BETWEEN_BRANCHES.sub(" ", _plain(text))) for count in group)
    if not 2 <= len(counts) <= MOST_CLASSES:
        raise ValueError(f"Give the rows of 2 to {MOST_CLASSES} classes, such as 10, 5, 3, 2.")
    if not any(counts):
        raise ValueError("Every count is 0, so there are no rows to measure.")
    return counts


def read_split(text: str) -> tuple[Counts, ...]:
    """Parse each branch's class counts from text such as "[21+, 5−] [8+, 30−]" or "21 5 / 8 30"."""
    branches = _groups(_plain(text))
    if not 2 <= len(branches) <= MOST_BRANCHES:
        raise ValueError(f"Give 2 to {MOST_BRANCHES} branches, each in brackets, such as [21, 5] [8, 30].")
    sizes = {len(branch) for branch in branches}
    if len(sizes) > 1 or not 2 <= sizes.pop() <= MOST_CLASSES:
        raise ValueError(
            f"Every branch needs one count for each of the same 2 to {MOST_CLASSES} classes. "
            "Write 0 for a class that it lacks."
        )
    if sum(map(any, branches)) < 2:
        raise ValueError("A split needs rows in at least two branches.")
    return tuple(branches)


def read_numbers(text: str) -> tuple[float, ...]:
    words = _words(_BETWEEN_BRANCHES.sub(" ", _plain(text).replace("/", "⁄")))
    for word in words:
        if not re.fullmatch(rf"[+-]?{_DIGITS}(e[+-]?\d+)?", word) or abs(float(word)) > _LARGEST_NUMBER:
            raise ValueError(f"“{word}” is not a decimal number between −10¹² and 10¹².")
    if not 1 <= len(words) <= MOST_NUMBERS:
        raise ValueError(f"Give 1 to {MOST_NUMBERS} numbers, such as 2, 4, 4, 10.")
    return tuple(map(float, words))


def _plain(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise ValueError(f"That is longer than {LONGEST_TEXT} characters.")
    return unicodedata.normalize("NFKC", text.translate(_SIGNS)).lower()


def _words(text: str) -> list[str]:
    """The numbers of one list. A comma or a space that could be part of a number is refused."""
    if thousands := re.search(r"\d+(?:,0\d+|[, ]+0\d\d)", text):
        raise ValueError(
            f"A comma or a space separates two numbers here, so write “{thousands[0]}” without it."
        )
    # Such a mark is in doubt only where the list separates its other numbers in another way.
    is_spaced = len(text.strip(", ").split()) > 1
    doubtful = re.search(_WITH_COMMAS, text) if is_spaced else None
    if doubtful := doubtful or (re.search(_WITH_SPACES, text) if "," in text.strip(", ") else None):
        raise ValueError(
            f"“{doubtful[0]}” could be one number or more. Put a comma and a space between numbers, "
            "and write each number in the form 1200 or 1.5."
        )
    return text.replace(",", " ").split()


def _groups(text: str) -> list[Counts]:
    # A sign ends its count, with or without spaces around it.
    text = re.sub(r"(?<=\d)(?:\s+([+-])(?![\d.])|([+-]))", r"\1\2 ", text)
    groups: list[Counts] = []
    for words in filter(None, map(_words, _BETWEEN_BRANCHES.split(text))):
        counts = [_count(word) for word in words]
        signs = [word[-1] for word in words if word[-1] in "+-"]
        if not signs:
            groups.append(tuple(counts))
            continue
        if len(signs) != len(words) or any(
            sorted(signs[at : at + 2]) != ["+", "-"] for at in range(0, len(signs), 2)
        ):
            raise ValueError("With signs, each branch needs one + count and one − count, as in [4+, 0−].")
        for at in range(0, len(signs), 2):
            groups.append(tuple(counts[at : at + 2][:: 1 if signs[at] == "+" else -1]))
    return groups


def _count(word: str) -> float:
    if re.fullmatch(rf"{_DIGITS}[+-]?", word):
        count = float(word.rstrip("+-"))
        if count == 0 or _SMALLEST_COUNT <= count <= MOST_ROWS:
            return count
    raise ValueError(f"“{word}” is not a count of rows from 0 to {MOST_ROWS:,}. A sign goes after it: 5−.")
