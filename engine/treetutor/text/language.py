"""The language that messages are written in, and its catalogue."""

import gettext
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache, wraps
from io import BytesIO
from pathlib import Path
from threading import Condition
from typing import ParamSpec, TypeVar

from cachetools import cached

from treetutor.text.pseudo import PseudoTranslations

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

ENGLISH, PSEUDO = "en", "pseudo"
UNSPACED_LANGUAGES = ("zh", "ja")
LOCALES = Path(__file__).with_name("locales")

_language: ContextVar[str] = ContextVar("language")
_default_language = ENGLISH
_visitors_language: Callable[[], str | None] | None = None


def current_language() -> str:
    return _language.get(None) or (_visitors_language and _visitors_language()) or _default_language


def follow_visitors(ask: Callable[[], str | None]) -> None:
    """Have a server say whose language this thread works in, or None, outside any `using_language`.

    Streamlit runs callbacks and fragments outside the page's own code, where no block could surround them.
    """
    global _visitors_language
    _visitors_language = ask


@cache
def languages() -> tuple[str, ...]:
    """List the codes of English and of each language that has a catalogue."""
    return (ENGLISH, *sorted(path.stem for path in LOCALES.glob("*.po")))


def sentence_gap() -> str:
    """Return what stands between two sentences: a space, except in Chinese and Japanese."""
    return "" if current_language() in UNSPACED_LANGUAGES else " "


def set_language(code: str) -> None:
    """Choose the language of explanations, drawings and messages for the whole program, such as "en"."""
    global _default_language
    _default_language = _checked(code)


@contextmanager
def using_language(code: str) -> Iterator[None]:
    """Use a language inside a block, on this thread alone."""
    token = _language.set(_checked(code))
    try:
        yield
    finally:
        _language.reset(token)


def in_current_language(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Bind a function to the current language, to be called later or on another thread."""
    code = current_language()

    @wraps(function)
    def bound(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        with using_language(code):
            return function(*args, **kwargs)

    return bound


def cache_by_language(
    maxsize: int | None = 128,
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Cache as `lru_cache` does, for a function whose result holds translated text."""

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        by_language = cache(lambda code: lru_cache(maxsize)(function))

        @wraps(function)
        def look_up(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            in_language: Callable[..., Result] = by_language(current_language())
            return in_language(*args, **kwargs)

        return look_up

    return decorate


# The condition makes a class that arrives together wait for one compilation, not do one each.
@cached({}, condition=Condition())
def translations(code: str) -> gettext.NullTranslations:
    """Compile a language's catalogue. A message that it lacks, or marks as fuzzy, stays in English."""
    if code == ENGLISH:
        return gettext.NullTranslations()
    if code == PSEUDO:
        return PseudoTranslations()
    from babel.messages import mofile, pofile

    compiled = BytesIO()
    with (LOCALES / f"{code}.po").open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source, abort_invalid=True))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


def _checked(code: str) -> str:
    if code not in (*languages(), PSEUDO):
        raise ValueError(f"There is no language {code!r}. The languages are: {', '.join(languages())}.")
    return code
