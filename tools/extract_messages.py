"""Collect every message for translation, and merge them into each language's catalogue.

The arguments are the codes of languages to start, such as `ko`.
"""

import ast
import re
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, get_args

from babel.messages import Catalog, pofile

from treetutor.data.builtin import vocabulary_of
from treetutor.data.translation import Vocabulary, messages_of
from treetutor.teaching.tables.themes import TableKind, themes_of
from treetutor.text.language import LOCALES
from treetutor_app.state.catalogue import CATALOGUE, builtin_csv

ROOT = Path(__file__).resolve().parent.parent
FUNCTIONS = ("tr", "rich", "Message")
_CODE = ("engine", "treetutor_app", "pages")
# The keys whose strings are shown, at any depth.
_DATA = {
    "lessons/[0-9]*.toml": {"title", "aim", "caption", "heading", "text", "label", "look", "ask", "why"},
    "lessons/glossary.toml": {"name", "means"},
    "datasets/catalogue.toml": {"title", "shows", "credit", "terms"},
    "engine/treetutor/teaching/tables/themes.toml": {"story"},
}
_LECTURES = "treetutor_app/state/lecture/*.txt"
_JINJA_EXPRESSION = re.compile(r"\{\{-?\s*(.*?)\s*-?\}\}", re.DOTALL)


class Use(NamedTuple):
    """A call of one of FUNCTIONS."""

    path: Path
    line: int
    function: str
    call: ast.Call


def uses() -> Iterator[Use]:
    """Find the calls in Python modules, and in the {{ }} of HTML templates."""
    for path in sorted(path for folder in _CODE for path in (ROOT / folder).rglob("*.*")):
        if path.suffix == ".py" and path != LOCALES.with_name("messages.py"):
            yield from _calls(path, 0, path.read_text("utf-8"))
        elif path.suffix == ".py":
            # Here the functions are defined, and hand their arguments to each other.
            calls = _calls(path, 0, path.read_text("utf-8"))
            yield from (use for use in calls if isinstance(use.call.args[0], ast.Constant))
        elif path.suffix == ".html":
            source = path.read_text("utf-8")
            for match in _JINJA_EXPRESSION.finditer(source):
                yield from _calls(path, source.count("\n", 0, match.start()), f"({match[1]})")


def _calls(path: Path, first_line: int, source: str) -> Iterator[Use]:
    if not any(f"{function}(" in source for function in FUNCTIONS):
        return
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in FUNCTIONS:
            yield Use(path.relative_to(ROOT), first_line + node.lineno, node.func.id, node)


def data_texts() -> Iterator[tuple[Path, str]]:
    """Find the texts in data files, which are shown through `tr_data`."""
    for pattern, keys in _DATA.items():
        for path in sorted(ROOT.glob(pattern)):
            data = tomllib.loads(path.read_text("utf-8"))
            yield from ((path.relative_to(ROOT), text) for text in _strings(data, keys))
    for path in sorted(ROOT.glob(_LECTURES)):
        for line in path.read_text("utf-8").splitlines():
            yield path.relative_to(ROOT), line.partition("  /")[0]


def _strings(data: Any, keys: set[str], key: str = "") -> Iterator[str]:
    if isinstance(data, dict):
        for name, value in data.items():
            yield from _strings(value, keys, name)
    elif isinstance(data, list):
        for value in data:
            yield from _strings(value, keys, key)
    elif isinstance(data, str) and key in keys:
        yield data


def tables() -> Iterator[tuple[str, str, Vocabulary]]:
    """List the built-in and generated tables: where each is stated, its name in contexts, and its words."""
    for slug, entry in CATALOGUE.items():
        path = "treetutor_app/state/generators.py" if entry.generated else f"datasets/{slug}.csv"
        yield path, entry.names, vocabulary_of(builtin_csv(slug))
    for kind in get_args(TableKind):
        for theme in themes_of(kind):
            yield "engine/treetutor/teaching/tables/themes.toml", theme.target, theme.vocabulary


def template() -> Catalog:
    catalogue = Catalog(project="TreeTutor", header_comment="")
    for use in sorted(uses(), key=lambda use: use[:2]):
        forms = tuple(ast.literal_eval(argument) for argument in use.call.args)
        context = next((ast.literal_eval(k.value) for k in use.call.keywords if k.arg == "context"), None)
        place = [(use.path.as_posix(), use.line)]
        catalogue.add(forms if len(forms) > 1 else forms[0], locations=place, context=context)
    for path, text in data_texts():
        if text.strip():
            catalogue.add(text.strip(), locations=[(path.as_posix(), 0)])
    for source, table, vocabulary in tables():
        for context, column, label in messages_of(table, vocabulary):
            catalogue.add(label or column, locations=[(source, 0)], context=context)
    for message in catalogue:
        # Babel guesses these from a % or a brace, and checkers would then refuse "5% of" and {name:은/는}.
        message.flags -= {"python-format", "python-brace-format"}
    return catalogue


def merge(messages: Catalog, path: Path) -> Catalog:
    """Bring a catalogue up to date, or start it. A reworded message keeps its translation, marked fuzzy."""
    catalogue = Catalog(locale=path.stem, project="TreeTutor", header_comment="", fuzzy=False)
    if path.exists():
        with path.open("rb") as file:
            catalogue = pofile.read_po(file, abort_invalid=True)
    catalogue.update(messages, update_creation_date=False)
    _write(catalogue, path)
    return catalogue


def _write(catalogue: Catalog, path: Path) -> None:
    with path.open("wb") as file:
        pofile.write_po(file, catalogue, width=110, include_lineno=False, ignore_obsolete=True)


def main(new_languages: list[str]) -> None:
    messages = template()
    _write(messages, LOCALES / "messages.pot")
    print(f"{len(messages)} messages")
    for path in sorted({*LOCALES.glob("*.po"), *(LOCALES / f"{code}.po" for code in new_languages)}):
        entries = [message for message in merge(messages, path) if message.id]
        left = [m for m in entries if m.fuzzy or not (all(m.string or [""]) if m.pluralizable else m.string)]
        print(f"{path.name}: {len(left)} to translate")


if __name__ == "__main__":
    main(sys.argv[1:])
