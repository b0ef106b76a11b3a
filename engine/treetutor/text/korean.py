"""Korean particles, whose form depends on the last sound of the word before them."""

import re
import unicodedata
from collections.abc import Sequence

_RIEUL = "ᆯ"
# The last sound of a number, a symbol or a Latin word as it is read in Korean, where its spelling tells.
_ENDS_IN_RIEUL = re.compile(r"(?:[178l]|\b[a-z]*[bcdfgkptz]le|\br)$")
_ENDS_IN_CONSONANT = re.compile(r"(?:[036mn]|ng)$")
_ENDS_IN_VOWEL = re.compile(r"(?:[2459%²αβγδλaiouyrwhsxzfvj]|\b[a-z]|[cdegrstvz]e|[cflnprsx]t|[lnr]d)$")
# A particle agrees with the word before a remark in brackets, such as the unit in 길이(cm).
_REMARK = re.compile(r"(?<=[가-힣]) ?\([^()]*$")
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_CLOSING_MARKS = " \"'”’`*)]}」』?!."


def particle(word: str, forms: str) -> str:
    """Choose from a pair such as "은/는" or "으로/로", in either order, the form that follows the word.

    Where the spelling does not tell the sound, as in "Outlook", both are written: "은(는)".
    """
    after_consonant, after_vowel = sorted(
        forms.split("/"), key=lambda form: not form.startswith(tuple("은이을과으아"))
    )
    word = _REMARK.sub("", word.rstrip(_CLOSING_MARKS)).lower().translate(_SUBSCRIPTS)
    last = unicodedata.normalize("NFD", word)[-1:]
    if last == _RIEUL or _ENDS_IN_RIEUL.search(word):
        return after_vowel if after_consonant.startswith("으로") else after_consonant
    if "ᆨ" <= last <= "ᇂ" or _ENDS_IN_CONSONANT.search(word):
        return after_consonant
    if "ᅡ" <= last <= "ᅵ" or _ENDS_IN_VOWEL.search(word):
        return after_vowel
    if after_consonant[1:] == after_vowel:
        return f"({after_consonant[0]}){after_vowel}"
    return f"{after_consonant}({after_vowel})"


def list_template(words: Sequence[str]) -> str:
    """A format for the words as a list: "날씨와 습도", or with commas for three words, or for row numbers.

    CLDR's 및 belongs to official documents, and reads oddly in a sentence.
    """
    joint = particle(words[0], "과/와") if len(words) == 2 and not words[0].isdecimal() else ""
    return (f"{joint} " if len(joint) == 1 else ", ").join(["{}"] * len(words))
