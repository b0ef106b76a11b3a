"""Messages for people: whole sentences with named slots, written in the current language."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache
from numbers import Real
from string import Formatter
from typing import Literal, TypeAlias

from treetutor.text.korean import list_template, particle
from treetutor.text.language import ENGLISH, PSEUDO, current_language, sentence_gap, translations
from treetutor.text.markup import Part, RichText, as_rich_text, escape, joined, strong
from treetutor.text.numbers import format_count
from treetutor.text.pseudo import accented
from treetutor.text.shortening import shorten
from treetutor.text.spacing import spaced

Slot: TypeAlias = "str | float | RichText | Message"

_BOLD = "**"
# A name that is quoted alone cannot be told from the others, so it has room for a survey's whole question.
_LONGEST_ALONE, _LONGEST_IN_A_LIST = 200, 40
_quoted_as: ContextVar[Mapping[str, str]] = ContextVar("quoted_as")


def tr(message: str, plural: str = "", /, *, context: str = "", **slots: Slot) -> str:
    """Translate a message and fill its slots, as plain text.

    With a `plural`, the slot `n` chooses the form. A `context` tells apart messages that read the same in
    English. Numbers are written as counts are.
    """
    return _fill(_translate(message, plural, context, slots), slots)


def rich(message: str, plural: str = "", /, *, context: str = "", **slots: Slot) -> RichText:
    """Do as `tr` does, as text and as escaped HTML. Words between ** and ** in the message are bold."""
    text, html, ending = [""], [""], ""
    for words, words_html, slot, spec in _parse_rich(_translate(message, plural, context, slots)):
        text[-1] += words
        # A Korean particle is no part of the bold name or number before it.
        html[-1] += words_html + ending if words_html == "</b>" else ending + words_html
        ending = ""
        if slot is not None:
            value = slots[slot]
            part = value.rich() if isinstance(value, Message) else value
            part = part if isinstance(part, RichText) else as_rich_text(_write(part, spec))
            ending = _particle(part.text, spec)
            text += part.text, ending
            html += part.html, ""
    return RichText(spaced(text), spaced(html) + ending)


def tr_data(text: str, /, **slots: Slot) -> str:
    """Translate text from a data file, such as a lesson. Without slots, its braces are left alone."""
    translated = _translate(text.strip(), "", "", slots)
    return _fill(translated, slots) if slots else translated


@dataclass(frozen=True, init=False)
class Message:
    """A message that is translated only when shown: for constants, and for what visitors share.

    It takes the arguments of `tr`. Slots can also be filled when it is shown.
    """

    english: str
    plural: str
    context: str
    slots: tuple[tuple[str, Slot], ...]

    def __init__(self, english: str, plural: str = "", /, *, context: str = "", **slots: Slot) -> None:
        vars(self).update(english=english, plural=plural, context=context, slots=tuple(slots.items()))

    def tr(self, **slots: Slot) -> str:
        return tr(self.english, self.plural, context=self.context, **dict(self.slots, **slots))

    def rich(self, **slots: Slot) -> RichText:
        return rich(self.english, self.plural, context=self.context, **dict(self.slots, **slots))

    def __str__(self) -> str:
        return self.tr()


def quoted(text: str) -> str:
    """Put a user's text, such as a cell or a file's name, in the language's quotation marks."""
    return tr("“{text}”", text=shorten(_quoted_as.get({}).get(text, text), (), _LONGEST_ALONE))


@contextmanager
def quoting_as(words: Mapping[str, str]) -> Iterator[None]:
    """Quote these words by their translations, while a built-in table is read under its original names."""
    token = _quoted_as.set(words)
    try:
        yield
    finally:
        _quoted_as.reset(token)


def named(name: str) -> RichText:
    """Mark the name of a column, a class or a category: bold in HTML, and quoted in plain text."""
    return RichText(quoted(name), strong(name).html)


def all_named(names: Iterable[str], most: int = 5) -> RichText:
    """List names with `all_of`. Long ones are shortened so that they stay different."""
    everything = list(names)
    shown = everything[:most]
    marked = [named(shorten(name, shown, _LONGEST_IN_A_LIST)) for name in shown]
    return all_of([*marked, *everything[most:]], most)


def all_of(parts: Iterable[Part], most: int = 5) -> RichText:
    """Join parts as "A, B and C". Past `most`, the rest are counted."""
    items = list(parts)
    if len(items) > most:
        items[most - 1 :] = [tr("{n:,} more", context="end of a list", n=len(items) - most + 1)]
    return _list(items, "standard")


def any_of(parts: Iterable[Part]) -> RichText:
    """Join parts as "A, B or C"."""
    return _list(parts, "or")


def sentences(*parts: Part) -> RichText:
    """Join sentences as the language does, leaving out empty ones."""
    return joined(parts, sentence_gap())


def _translate(message: str, plural: str, context: str, slots: Mapping[str, Slot]) -> str:
    catalogue = translations(current_language())
    if not message:
        return ""  # gettext would return the catalogue's header
    if not plural:
        return catalogue.pgettext(context, message) if context else catalogue.gettext(message)
    n = slots["n"]
    assert isinstance(n, Real), "The slot n must be a number."
    # gettext's rules are for whole numbers. What is written with decimals takes the form that 2 does.
    count = round(float(n)) if format_count(float(n)).replace(",", "").isdigit() else 2
    if context:
        return catalogue.npgettext(context, message, plural, count)
    return catalogue.ngettext(message, plural, count)


def _fill(template: str, slots: Mapping[str, Slot]) -> str:
    pieces = [""]
    for words, slot, spec in _parse(template):
        pieces[-1] += words
        if slot is not None:
            text = _write(slots[slot], spec)
            pieces += text, _particle(text, spec)
    return spaced(pieces)


def _write(value: Slot, spec: str) -> str:
    if isinstance(value, RichText):
        return value.text
    if not isinstance(value, Real):
        return str(value)
    number_format = "" if "/" in spec.partition(":")[0] else spec.partition(":")[0]
    return format(value, number_format) if number_format else format_count(float(value))


def _particle(text: str, spec: str) -> str:
    """Return the particle that a slot such as {name:은/는} or {n:,:이/가} asks for after its text."""
    return particle(text, spec.rpartition(":")[2]) if "/" in spec else ""


@lru_cache(maxsize=8192)
def _parse(template: str) -> tuple[tuple[str, str | None, str], ...]:
    """Split a template into runs of words, each with the name and format of the slot after it."""
    return tuple((words, slot, spec or "") for words, slot, spec, _ in Formatter().parse(template))


@lru_cache(maxsize=8192)
def _parse_rich(template: str) -> tuple[tuple[str, str, str | None, str], ...]:
    """Split a template as `_parse` does, with the words both as text and as HTML."""

    def pieces() -> Iterator[tuple[str, str, str | None, str]]:
        for index, run in enumerate(template.split(_BOLD)):
            if index:
                yield "", "<b>" if index % 2 else "</b>", None, ""
            yield from ((words, escape(words), slot, spec) for words, slot, spec in _parse(run))

    return tuple(pieces())


def _list(parts: Iterable[Part], style: Literal["standard", "or"]) -> RichText:
    items = [as_rich_text(part) for part in parts]
    if (current_language(), style) == ("ko", "standard"):
        template = list_template([item.text for item in items])
    else:
        template = _list_template(current_language(), style, len(items))
    text, html = [""], [""]
    for item, after in zip(items, template.split("{}")[1:], strict=True):
        text += item.text, after
        html += item.html, after
    return RichText(spaced(text), spaced(html))


@lru_cache(maxsize=256)
def _list_template(code: str, style: Literal["standard", "or"], length: int) -> str:
    from babel.lists import format_list

    # British English has no comma before "and".
    template = format_list(["{}"] * length, style, "en_GB" if code in (ENGLISH, PSEUDO) else code)
    return accented(template) if code == PSEUDO else template
