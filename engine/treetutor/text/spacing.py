"""The space beside a slot in Chinese and Japanese, which depends on the characters that meet there.

Their own words run together, and Latin letters and digits stand apart: 天気で, but x1 で.
"""

import re
import unicodedata
from collections.abc import Sequence
from typing import Literal

from treetutor.text.language import UNSPACED_LANGUAGES, current_language

_TAG = re.compile(r"<[^<>]*>")
_BOLD = r"(?:\*\*|</?b>)?"
_BEFORE_A_SLOT = re.compile(rf"(?P<character>[^\s*<>])(?P<between> ?{_BOLD} ?)\Z")
_AFTER_A_SLOT = re.compile(rf"(?P<between> ?{_BOLD} ?)(?P<character>[^\s*<>])")
_CONDITION = re.compile(" (?:[=≠<>≤≥∈]|&[lg]t;) ")
_BARE_CONDITION = re.compile(rf"\S+{_CONDITION.pattern}\S+")


def spaced(pieces: Sequence[str]) -> str:
    """Join a message's words and its filled slots, which take turns, starting and ending with words."""
    if current_language() not in UNSPACED_LANGUAGES:
        return "".join(pieces)
    result = list(pieces)
    for index in range(1, len(result), 2):
        before, slot, after = result[index - 1 : index + 2]
        if not (slot := _TAG.sub("", slot)):
            continue
        if found := _BEFORE_A_SLOT.search(before):
            between = _between(found, slot, slot[0], " {}")
            result[index - 1] = before[: found.start("between")] + between
        if found := _AFTER_A_SLOT.match(after):
            result[index + 1] = _between(found, slot, slot[-1], "{} ") + after[found.end("between") :]
    return "".join(result)


def _between(found: re.Match[str], slot: str, edge: str, with_space: str) -> str:
    """Return what goes between a character of the message and the slot's `edge`, with any bold mark."""
    character, written = found["character"], found["between"]
    own, other = _kind(character), _kind(edge)
    if edge.isspace() or own == "sign":
        return written
    if "punctuation" in (own, other):
        return written.strip()
    if own == other == "wide":
        # Without spaces a condition has no visible ends, and a Japanese label runs into its name.
        is_label = current_language() == "ja" and not "ぁ" <= character <= "ゖ"
        if " " not in written and _BARE_CONDITION.fullmatch(slot):
            return with_space.format(written)
        return written if is_label or _CONDITION.search(slot) else written.strip()
    return with_space.format(written) if "wide" in (own, other) and " " not in written else written


def _kind(character: str) -> Literal["wide", "punctuation", "narrow", "sign"]:
    if character in "“”" or unicodedata.east_asian_width(character) in ("W", "F"):
        return "wide" if character.isalnum() else "punctuation"
    return "narrow" if character.isalnum() else "sign"
