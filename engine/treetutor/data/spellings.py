"""Which spellings mean the same category.

Exported Python code carries a copy of this module's source, so it may use only the standard library.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal

NUMBER = re.compile(r"[+-]?[0-9]+([.,][0-9]+)?")
OTHER_WIDTH = re.compile("[\uff00-\uffef]+")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff\xad]")
_ZERO_DECIMALS = re.compile(r"(\.0+|,00?)$")
_FULL_STOP = re.compile(r"(?<=\w\w)[.。]$")


def label_text(value: object) -> str:
    """A value as a category's name. 1.0 is "1", since one missing value turns whole numbers into floats."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)


def normalise_text_width(text: str) -> str:
    """The text with ordinary digits, letters and signs in place of full-width ones."""
    # NFKC on the whole text would also turn ① into 1 and m² into m2.
    return OTHER_WIDTH.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)


def normalised_text(text: str) -> str:
    """The same for texts that differ only in spacing, width or composition."""
    return " ".join(unicodedata.normalize("NFC", normalise_text_width(_INVISIBLE.sub("", text))).split())


def all_numbers(labels: Iterable[str]) -> bool:
    return all(NUMBER.fullmatch(normalised_text(label)) for label in labels)


def number_label(text: str) -> str:
    """A number without decimals that are all 0."""
    return _ZERO_DECIMALS.sub("", normalised_text(text))


def label_key(spelling: str, merge: bool, numeric: bool) -> str:
    """The same for spellings of one label. With `merge`, capitals and a full stop make no difference."""
    text = normalised_text(spelling)
    if (numeric or merge) and NUMBER.fullmatch(text):
        return number_label(text).removeprefix("+")
    return _FULL_STOP.sub("", text.casefold()) if merge else text


def numeric_value(spelling: str) -> Decimal | None:
    """The number that a label stands for, where true is 1 and false is 0. None for any other word."""
    text = normalised_text(spelling).casefold()
    text = {"true": "1", "false": "0"}.get(text, text)
    return Decimal(text) if NUMBER.fullmatch(text) and "," not in text else None


def label_finder(labels: Sequence[str], merge: bool) -> Callable[[str], str | None]:
    """Make a function that gives the label that a spelling means, or None if it is a new one.

    Programs rewrite what they take for a number or a truth value, so 501 means 00501, and 1 means TRUE.
    """
    exact = set(labels)
    numeric = all_numbers(labels)
    alike = {label_key(label, merge, numeric): label for label in reversed(labels)}
    equal: dict[Decimal | None, str | None] = {None: None}
    for label in labels:
        value = numeric_value(label)
        equal[value] = None if value in equal else label

    def find(spelling: str) -> str | None:
        # A file for a spreadsheet has an apostrophe before text that would be run as a formula.
        for written in (spelling, spelling.removeprefix("'")):
            if written in exact:
                return written
        return alike.get(label_key(spelling, merge, numeric), equal.get(numeric_value(spelling)))

    return find
