"""Keys that identify a problem or a question, whatever its wording and language. See keys.toml."""

import tomllib
from collections.abc import Sequence
from importlib.resources import files

from treetutor.text.language import ENGLISH, using_language
from treetutor.text.numbers import format_count

_FORMS = tomllib.loads(files(__package__).joinpath("keys.toml").read_text("utf-8"))


def make_key(form: str, *facts: object) -> str:
    """Fill a form, named as "table.rows". A list is written "A, B and C", and a tuple "A and B and C"."""
    section, name = form.split(".")
    with using_language(ENGLISH):  # a condition on several categories has a word in it
        return str(_FORMS[section][name].format(*map(_written, facts)))


def table_key(name: str) -> str:
    return make_key("table.name", _FORMS["earlier-names"].get(name, name))


def _written(fact: object) -> str:
    if isinstance(fact, list) and len(fact) > 2:
        return _written((", ".join(map(_written, fact[:-1])), fact[-1]))
    if isinstance(fact, Sequence) and not isinstance(fact, str):
        return " and ".join(map(_written, fact))
    return format_count(fact) if isinstance(fact, int | float) else str(fact)
