"""Counts, splits and numbers as people type them. Each reader raises ValueError with the cause."""

import re
import unicodedata

from treetutor.text.keyboards import with_plain_signs
from treetutor.text.messages import quoted, tr

Counts = tuple[float, ...]

MOST_ROWS = 1_000_000
MOST_CLASSES, MOST_BRANCHES, MOST_NUMBERS = 8, 8, 30
LONGEST_TEXT = 600
_LARGEST_NUMBER, _SMALLEST_COUNT = 1e12, 0.001
_DIGITS = r"(?:\d+\.?\d*|\.\d+)"
_BETWEEN_BRANCHES = re.compile(r"[\[\](){}|;/]|\band\b")
# The wide commas have a space built in, and are never part of a number.
_SIGNS = str.maketrans(dict.fromkeys("−–—", "-") | dict.fromkeys("、､，", ", "))
_WITH_COMMAS = r"[\d.]+(?:,\d[\d.]*)+"
_WITH_SPACES = r"(?<![\d.])[1-9]\d{0,2}(?: \d{3})+(?!\d)"


def read_counts(text: str) -> Counts:
    """Parse class counts from text such as "9, 5" or "[9+, 5−]"."""
    counts = tuple(count for group in _groups(_BETWEEN_BRANCHES.sub(" ", _plain(text))) for count in group)
    if not 2 <= len(counts) <= MOST_CLASSES:
        raise ValueError(
            tr("Type the counts of 2 to {maximum} classes, such as 10, 5, 3, 2.", maximum=MOST_CLASSES)
        )
    if not any(counts):
        raise ValueError(tr("Every count is 0, so there are no rows."))
    return counts


def read_split(text: str) -> tuple[Counts, ...]:
    """Parse each branch's class counts from text such as "[21+, 5−] [8+, 30−]" or "21 5 / 8 30"."""
    branches = _groups(_plain(text))
    if not 2 <= len(branches) <= MOST_BRANCHES:
        raise ValueError(
            tr(
                "Type 2 to {maximum} branches, each in brackets, such as [21, 5] [8, 30].",
                maximum=MOST_BRANCHES,
            )
        )
    sizes = {len(branch) for branch in branches}
    if len(sizes) > 1 or not 2 <= sizes.pop() <= MOST_CLASSES:
        raise ValueError(
            tr(
                "Every branch needs one count for each class, and there can be 2 to {maximum} classes. "
                "Type 0 if a branch has no rows of a class.",
                maximum=MOST_CLASSES,
            )
        )
    if sum(map(any, branches)) < 2:
        raise ValueError(tr("A split needs rows in at least two branches."))
    return tuple(branches)


def read_numbers(text: str) -> tuple[float, ...]:
    words = _words(_BETWEEN_BRANCHES.sub(" ", _plain(text).replace("/", "⁄")))
    for word in words:
        if not re.fullmatch(rf"[+-]?{_DIGITS}(e[+-]?\d+)?", word) or abs(float(word)) > _LARGEST_NUMBER:
            raise ValueError(tr("{text} is not a decimal number between −10¹² and 10¹².", text=quoted(word)))
    if not 1 <= len(words) <= MOST_NUMBERS:
        raise ValueError(tr("Type 1 to {maximum} numbers, such as 2, 4, 4, 10.", maximum=MOST_NUMBERS))
    return tuple(map(float, words))


def _plain(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise ValueError(tr("The text is longer than {maximum} characters.", maximum=LONGEST_TEXT))
    return unicodedata.normalize("NFKC", with_plain_signs(text).translate(_SIGNS)).lower()


def _words(text: str) -> list[str]:
    """The numbers of one list. A comma or a space that could be part of a number is refused."""
    if thousands := re.search(r"\d+(?:,0\d+|[, ]+0\d\d)", text):
        raise ValueError(
            tr(
                "A comma or a space separates two numbers here, so type {text} without it.",
                text=quoted(thousands[0]),
            )
        )
    # Such a mark is in doubt only where the list separates its other numbers in another way.
    is_spaced = len(text.strip(", ").split()) > 1
    doubtful = re.search(_WITH_COMMAS, text) if is_spaced else None
    if doubtful := doubtful or (re.search(_WITH_SPACES, text) if "," in text.strip(", ") else None):
        raise ValueError(
            tr(
                "{text} could be one number or more. Put a comma and a space between numbers, and type "
                "each number in the form 1200 or 1.5.",
                text=quoted(doubtful[0]),
            )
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
            raise ValueError(tr("With signs, each branch needs one + count and one − count, as in [4+, 0−]."))
        for at in range(0, len(signs), 2):
            groups.append(tuple(counts[at : at + 2][:: 1 if signs[at] == "+" else -1]))
    return groups


def _count(word: str) -> float:
    if re.fullmatch(rf"{_DIGITS}[+-]?", word):
        count = float(word.rstrip("+-"))
        if count == 0 or _SMALLEST_COUNT <= count <= MOST_ROWS:
            return count
    raise ValueError(
        tr(
            "{text} is not a count of rows from 0 to {maximum}. Put a sign after its count, as in 5−.",
            text=quoted(word),
            maximum=MOST_ROWS,
        )
    )
