"""Amounts with Chinese, Japanese or Korean words for large numbers: 1.2万元, 3億円, 1억 2,000만 원."""

import re
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

import pyarrow as pa

from treetutor.data.cells import SAMPLE, matches
from treetutor.data.parsing.values.labels import normalise_width
from treetutor.data.parsing.values.numbers import read_numbers, typical_size
from treetutor.data.table import Column

_SMALL = {**dict.fromkeys("百백", 100), **dict.fromkeys("千천", 1000)}
_LARGE = {**dict.fromkeys("万萬만", 10**4), **dict.fromkeys("亿億억", 10**8)}
_FACTORS = _SMALL | _LARGE
_WORD = f"[{''.join(_FACTORS)}]"
_CURRENCIES = "元円원"
_NUMBER = r"(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]{1,15})(?:\.[0-9]+)?"
_TOKEN = re.compile(rf"{_NUMBER}|{_WORD}")
# One last digit is no count of ones: 1万5 is said for 15,000.
_AMOUNT = re.compile(
    rf"(?P<minus>[-−▲△])?[¥₩]? ?(?P<body>(?:{_NUMBER} ?(?P<word>{_WORD}+) ?)*(?:{_NUMBER})?)"
    rf"(?<!{_WORD}[0-9]) ?(?P<currency>[{_CURRENCIES}]?)"
)


class _Amount(NamedTuple):
    ones: Decimal
    word: str  # the last multiplier
    currency: str
    is_compound: bool  # as 1万2000 and 3千万 are


@dataclass(frozen=True)
class Converted:
    """The texts with every amount as a bare number of `unit`, and the place of one that changed."""

    text: pa.Array
    unit: str | None
    example: int | None


def _amount(text: str) -> _Amount | None:
    """None for a bare number too, whose unit only the rest of its column can tell."""
    match = _AMOUNT.fullmatch(text)
    if not (match and match["body"] and (match["word"] or match["currency"])):
        return None
    total = group = number = Decimal(0)
    for token in (tokens := _TOKEN.findall(match["body"])):
        if token in _SMALL:
            group, number = group + number * _SMALL[token], Decimal(0)
        elif token in _LARGE:
            # A word straight after another multiplies it: 万亿.
            part = group + number
            total = total + part * _LARGE[token] if part else total * _LARGE[token]
            group = number = Decimal(0)
        else:
            number = Decimal(token.replace(",", ""))
    ones = (total + group + number) * (-1 if match["minus"] else 1)
    return _Amount(ones, (match["word"] or "")[-1:], match["currency"], len(tokens) > 2)


def _implied_word(amounts: list[_Amount], bare_size: float | None) -> str:
    """The multiplier that bare numbers leave unsaid, going by their size: 万 for 3.5 beside 4万."""
    size = typical_size([float(amount.ones) for amount in amounts])
    if not (size and bare_size):
        return ""
    word = Counter(amount.word for amount in amounts if amount.word).most_common(1)[0][0]
    return word if size / bare_size > _FACTORS[word] ** 0.5 else ""


def in_one_unit(distinct: pa.Array, like: Column | None) -> Converted | None:
    """Convert amounts to the unit of the column `like`, or to one of their own. None if none needs it."""
    learned = like.unit or "" if like else ""
    learned_word = learned[0] if learned[:1] in _FACTORS else ""
    if not (learned_word or matches(distinct, f".*{_WORD}.*").any()):
        return None
    texts = normalise_width(distinct).to_pylist()
    amounts = {index: amount for index, text in enumerate(texts) if text and (amount := _amount(text))}
    currencies = {amount.currency for amount in amounts.values()} - {""}
    words = {amount.word for amount in amounts.values()}
    if not amounts or len(currencies) > 1 or not (learned_word or any(words)):
        return None
    others = [text for index, text in enumerate(texts) if index not in amounts]
    rest = read_numbers(pa.array(others[:SAMPLE], pa.string()))
    currency = "".join(currencies)
    if learned:
        word = learned_word
    elif bare_size := like.typical_size if like else typical_size(rest.with_point):
        word = _implied_word(list(amounts.values()), bare_size)
    else:
        are_alike = len(words) == 1 and not any(amount.is_compound for amount in amounts.values())
        word = "".join(words) if currency and are_alike else ""
    for index, amount in amounts.items():
        texts[index] = f"{amount.ones / _FACTORS.get(word, 1):f}"
    unit = word + currency
    # 4万 in a second file is in the currency that was learned.
    if learned and currency in learned:
        unit = learned
    example = next(
        (index for index, amount in amounts.items() if amount.word != word or amount.is_compound), None
    )
    return Converted(pa.array(texts, pa.string()), unit or None, example)
