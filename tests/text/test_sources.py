"""Every message in the source can be extracted and translated."""

import ast
import re
from collections import defaultdict
from functools import cache
from string import Formatter

import pytest
from babel.messages import Catalog

import extract_messages
from treetutor.text.language import using_language
from treetutor.text.messages import tr

uses = cache(lambda: list(extract_messages.uses()))


def faults(function: str, call: ast.Call):
    literals = [*call.args, *(keyword.value for keyword in call.keywords if keyword.arg == "context")]
    if not all(isinstance(each, ast.Constant) and isinstance(each.value, str) for each in literals):
        yield "the message, its plural and its context must be literals"
        return
    forms = [argument.value for argument in call.args]
    slots = {slot for form in forms for _, slot, _, _ in Formatter().parse(form) if slot is not None}
    given = {keyword.arg for keyword in call.keywords} - {"context"}
    needed = slots | {"n"} if len(forms) == 2 else slots
    if not all(slot.isidentifier() for slot in slots):
        yield "every slot needs a plain name"
    elif None not in given and (given - needed or (needed - given and function != "Message")):
        yield f"needs {sorted(needed)} but is given {sorted(given)}"
    for form in forms:
        if not form or form != form.strip():
            yield "is empty, or has a space at one end"
        if form.count("**") % 2:
            yield "has an unpaired **"
        if re.search(r"</?[a-z]+[ >]", re.sub("`.*?`", "", form)):
            yield "holds HTML"


def run_on_import(node: ast.AST):
    """Walk the code of a module that is outside the bodies of its functions."""
    yield node
    is_function = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda)
    children = (
        [node.args, *getattr(node, "decorator_list", [])] if is_function else ast.iter_child_nodes(node)
    )
    for child in children:
        yield from run_on_import(child)


def test_every_message_is_a_literal_with_named_slots_that_its_call_fills():
    found = [f"{use.path}:{use.line}: {fault}" for use in uses() for fault in faults(use.function, use.call)]
    assert uses()
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    "source",
    [
        'tr(f"{a}")',
        'tr("{}", a)',
        'tr("{a}")',
        'tr("A", a=1)',
        'tr("row", "rows")',
        'tr("<b>A</b>")',
        'tr("A ")',
    ],
)
def test_a_faulty_call_is_found(source):
    assert list(faults("tr", ast.parse(source).body[0].value))


def test_nothing_is_translated_on_import():
    modules = {use.path for use in uses() if use.path.suffix == ".py" and use.path.parts[0] != "pages"}
    found = [
        f"{path}:{node.lineno}"
        for path in sorted(modules)
        for node in run_on_import(ast.parse((extract_messages.ROOT / path).read_text("utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("tr", "rich", "tr_data")
    ]
    assert not found, f"Use Message at {found}"


def test_a_message_has_one_plural():
    """A catalogue holds one entry for each message and context."""
    plurals = defaultdict(dict)
    for use in uses():
        context = [ast.unparse(keyword.value) for keyword in use.call.keywords if keyword.arg == "context"]
        singular, *plural = map(ast.unparse, use.call.args)
        plurals[singular, *context][tuple(plural)] = f"{use.path}:{use.line}"
    assert not {message: places for message, places in plurals.items() if len(places) > 1}


def test_the_template_holds_the_texts_of_code_and_of_data_files():
    messages = extract_messages.template()
    assert all(text in messages for text in ("“{text}”", "Gini impurity", "Weather with numbers"))
    assert not [message.id for message in messages if str(message.id).startswith("/grow")]


def test_merging_keeps_translations_and_adds_new_messages(locales):
    messages, path = Catalog(), locales / "ja.po"
    messages.add(("{n} leaf", "{n} leaves"))
    extract_messages.merge(messages, path)
    path.write_text(path.read_text("utf-8").replace('msgstr[0] ""', 'msgstr[0] "葉 {n} 枚"'), "utf-8")
    messages.add("Root")
    assert "Root" in extract_messages.merge(messages, path)
    with using_language("ja"):
        assert (tr("{n} leaf", "{n} leaves", n=2), tr("Root")) == ("葉 2 枚", "Root")
