"""The glossary's terms, and searching them in any of their four languages."""

import re
import unicodedata
from collections.abc import Sequence

from pydantic import Field

from treetutor.text.language import ENGLISH, current_language
from treetutor.text.messages import Message, tr_data
from treetutor_app.views.lessons.course.files import CourseRecord, Text

_LANGUAGES = {
    ENGLISH: Message("English"),
    "ko": Message("Korean"),
    "zh": Message("Chinese"),
    "ja": Message("Japanese"),
}
_HIRAGANA_AS_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}


class Term(CourseRecord):
    """A glossary entry. `also` holds other names that a search should find, in any language."""

    name: Text
    means: Text
    ko: str = ""
    zh: str = ""
    ja: str = ""
    also: tuple[str, ...] = ()
    lesson: str = ""

    @property
    def names(self) -> list[str]:
        return [self.name, tr_data(self.name), self.ko, self.zh, self.ja, *self.also]

    @property
    def other_names(self) -> list[tuple[str, str, str]]:
        """The code, language and name for each language, unless that repeats the reader's heading."""
        heading = current_language(), tr_data(self.name)
        names = {ENGLISH: self.name, "ko": self.ko, "zh": self.zh, "ja": self.ja}
        return [
            (code, str(_LANGUAGES[code]), name)
            for code, name in names.items()
            if name and (code, name) != heading
        ]


class Glossary(CourseRecord):
    terms: tuple[Term, ...] = Field(alias="term")


def search(terms: Sequence[Term], query: str) -> list[Term]:
    """The matching terms: whole names first, then parts of names, then meanings that hold every word."""
    wanted, words = _folded(query), [_folded(word) for word in query.split()]
    if not wanted:
        return [] if query.strip() else list(terms)

    def closeness(term: Term) -> int:
        names = [_folded(name) for name in term.names]
        everything = "\n".join([*names, _folded(tr_data(term.means))])
        has_words = all(word in everything for word in words)
        return sum((wanted in names, any(wanted in name for name in names), has_words))

    return sorted(filter(closeness, terms), key=closeness, reverse=True)


def _folded(text: str) -> str:
    """Normalise case, width, spacing, punctuation and kana, which vary between books and keyboards."""
    plain = unicodedata.normalize("NFKC", text).casefold().translate(_HIRAGANA_AS_KATAKANA)
    return re.sub(r"[\W_]+", "", plain)
