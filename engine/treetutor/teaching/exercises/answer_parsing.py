"""An answer as people type it: with a point or a comma, as a number or a calculation, on any keyboard."""

import math
import re
import unicodedata
from typing import NamedTuple

import pyarrow as pa

from treetutor.data.parsing.values.numbers import read_numbers
from treetutor.teaching.exercises.arithmetic import HOW_TO_ANSWER, UnreadableError, evaluate
from treetutor.text.keyboards import with_plain_signs
from treetutor.text.messages import tr

# Room for a gain over three branches, written out in full.
LONGEST_ANSWER = 300

# What other keyboards and typeset formulas put in place of the plain signs.
_PLAIN_SIGNS = str.maketrans(
    {
        "٫": ".",
        "、": ",",
        "٪": "%",
        **dict.fromkeys("⁄∕÷", "/"),
        **dict.fromkeys("−–—‐", "-"),
        **dict.fromkeys("×✕∗⋅∙•", "*"),
        **dict.fromkeys("[{", "("),
        **dict.fromkeys("]}", ")"),
        "⋯": "...",
    }
)
_ABOUT, _UNITS = (
    r"[~〜]|about|approx(?:imately|\.(?!\d))?|약|[约約]|お?およそ|だいたい",
    "bits?|rows?|errors?|비트|ビット|比特|[개행个個行件]",
)
_AROUND = re.compile(
    rf"^.*[=≈≤](?! *$)|^[^<]*<(?=[^<]+$)|^ *(?:{_ABOUT})|(?:\.\.\.+)? *(?:{_UNITS})? *[.=]? *$", re.IGNORECASE
)
_SENTENCE = re.compile(
    r"^ *(?:(?:answer|정?답|答[え案]?) *:|(?:the )?answer is|정?답은|答えは|答案[是为])"
    r"|(?<=\S) *(?:(?:정도|[くぐ]らい) *)?(?:입니다|이다|です|である|정도|[くぐ]らい|左右)[ .。]*$",
    re.IGNORECASE,
)
_PERCENT = re.compile(" *(?:per ?cent|퍼센트|프로|パーセント)", re.IGNORECASE)
# Korean, Japanese and Chinese name the whole first, in "3 of 4" and in "three quarters" alike.
_OUT_OF = (
    re.compile(r"(?P<part>[\d.]+) +(?:out +)?of +(?P<whole>\d+)", re.IGNORECASE),
    re.compile(r"(?P<whole>\d+) *[개행个個行件]? *(?:중에?서?|中[の的有]?) *(?P<part>[\d.]+)"),
)
_FRACTION = re.compile(r"(\d+) *(?:분의|分の|分之) *([\d.]+)")
_RAISED, _LOWERED = re.compile("[⁺⁻⁰¹²³⁴-⁹⁽⁾]+"), re.compile("[₀-₉ₑ]+")
# In log2 ½ the 2 is the base, and no whole part of the fraction.
_VULGAR = re.compile(r"(?:(?<![\d.,])(?<!log)(?<!log_)(\d+) ?)?([¼-¾⅐-⅞])", re.IGNORECASE)
_AFTER_ZERO = re.compile(r"(?<=[0０])(?<![\d.．。][0０])[・･]")
_MIXED = re.compile(r"^([+-]?)(\d+) +(\d+ */ *\d+)$")
_GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?![\d,])")


class TypedNumber(NamedTuple):
    """A value read from an answer. `rounding` is half a unit of its last digit: 0.005 for 0.94."""

    value: float
    rounding: float
    is_worked_out: bool = False

    @property
    def as_percent(self) -> "TypedNumber":
        return self._replace(value=self.value / 100, rounding=self.rounding / 100)


def without_sentence(typed: str) -> str:
    """The answer without the words that make a sentence of it, such as "Answer:" or "입니다"."""
    return _SENTENCE.sub("", typed)


def possible_values(typed: str, is_count: bool = False) -> list[TypedNumber]:
    """Every value that the text could mean: 1,234 and 2·3 have two. Raises UnreadableError if none.

    "3 of 4" is 3 if the answer `is_count`, and otherwise 0.75.
    """
    if len(typed) > LONGEST_ANSWER:
        raise UnreadableError(tr("An answer can have up to {n} characters.", n=LONGEST_ANSWER))
    # On a Japanese keyboard ・ is both the raised dot and the key for /. Nobody divides 0.
    as_dot = typed.replace("･", "·").replace("・", "·")
    values, errors = [], []
    for text in dict.fromkeys((as_dot, _AFTER_ZERO.sub("·", typed))):
        try:
            values += _values(text, is_count)
        except UnreadableError as error:
            errors.append(error)
    if not values:
        raise errors[0]
    return list(dict.fromkeys(values))


def _values(typed: str, is_count: bool) -> list[TypedNumber]:
    text = _AROUND.sub("", without_sentence(_plain(_PERCENT.sub("%", typed))))
    for out_of in _OUT_OF:
        text = out_of.sub(r"\g<part>" if is_count else r"\g<part>/\g<whole>", text)
    text = _FRACTION.sub(r"\2/\1", text).strip()
    if not text:
        raise UnreadableError(HOW_TO_ANSWER.tr())
    numbers = [one.as_percent if text.endswith("%") else one for one in _number(text.removesuffix("%"))]
    if numbers and "·" not in text:
        return numbers
    values, errors = [], []
    for spelling in _spellings(_MIXED.sub(r"\1(\2+\3)", text.lower()).replace("**", "^")):
        try:
            values.append(evaluate(spelling))
        except UnreadableError as error:
            errors.append(error)
    if not (numbers or values):
        raise errors[0]
    others = (value for value in dict.fromkeys(values) if all(value != one.value for one in numbers))
    return [*numbers, *(TypedNumber(value, 0.0, is_worked_out=True) for value in others)]


def _plain(typed: str) -> str:
    """Rewrite with plain digits and signs. Small digits are bracketed, or 1½ would be 11/2 and 3² be 32."""
    text = _RAISED.sub(r"^(\g<0>)", _LOWERED.sub(r"_(\g<0>)", typed))
    text = "".join(one if _VULGAR.match(one) else _plain_character(one) for one in text)
    text = _VULGAR.sub(lambda found: f"({found[1] or 0}+{_plain_character(found[2])})", text)
    return with_plain_signs(text).translate(_PLAIN_SIGNS)


def _plain_character(character: str) -> str:
    if character.isdecimal():
        return str(int(character))
    if not character.isprintable():
        return " " if character.isspace() else "?"
    return unicodedata.normalize("NFKC", character)


def _spellings(text: str) -> list[str]:
    """Spell out each meaning of a comma (decimals, thousands, arguments) and a raised dot (×, decimals)."""
    # Nobody writes 0·25 or 2·05 for a product.
    text = re.sub(r"(?<![\d.,])0·(?=\d)|(?<=\d)·(?=0\d)", lambda found: found[0].replace("·", "."), text)
    text = re.sub(r"·(?!\d)", "*", text)
    ungrouped = _GROUPED.sub(lambda found: found[0].replace(",", ""), text)
    with_commas = [*(re.sub(r",(?=\d)", ".", one) for one in (text, ungrouped)), text]
    dotted = (one.replace(",", ";").replace("·", dot) for one in with_commas for dot in "*.")
    return list(dict.fromkeys(dotted))


def _number(text: str) -> list[TypedNumber]:
    # In a table, brackets mean a negative amount. Here they only group.
    marks = "." if "·" in text else ".,"  # a raised dot never groups thousands
    text = text.strip(" ()").replace("·", ".")
    numbers = read_numbers(pa.array([text]))
    if numbers.unit in ("%", "‰"):
        return []
    found = {}
    for mark, value in ((".", float(numbers.with_point[0])), (",", float(numbers.with_comma[0]))):
        if mark in marks and math.isfinite(value):
            digits, _, exponent = text.lower().partition("e")
            decimals = sum(map(str.isdigit, digits.partition(mark)[2]))
            found[value] = TypedNumber(value, 0.0 if exponent else 0.5 * 10.0**-decimals)
    return list(found.values())
