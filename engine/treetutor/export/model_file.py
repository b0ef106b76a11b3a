"""The saved model: a tree, how it was learned, and how its table was read."""

from dataclasses import asdict
from typing import Any, Literal

from treetutor.data.schema import Attribute, Schema
from treetutor.data.source import Source
from treetutor.data.table import Column
from treetutor.export.model import Label, Model
from treetutor.export.saved import MODEL, Header, Part, damaged, header, open_document, to_json
from treetutor.export.tree_file import SavedTree, build_tree, describe_tree
from treetutor.growing.settings import Settings
from treetutor.pruning.settings import Pruning
from treetutor.tree.tree import Tree


class _Target(Part):
    name: str
    classes: tuple[str, ...]
    labels: tuple[Label, ...] = ()


class _ModelFile(Header):
    kind: Literal["tree"]
    target: _Target
    attributes: tuple[Attribute, ...]
    settings: Settings
    pruning: Pruning
    columns: tuple[Column, ...] = ()
    tree: SavedTree


def model_json(model: Model) -> str:
    schema = model.tree.schema
    if fault := _fault(model):
        raise ValueError(f"This model cannot be saved: {fault}.")
    document = header(MODEL) | {
        "kind": "tree",
        "target": {"name": schema.target, "classes": schema.classes, "labels": model.labels},
        "attributes": list(map(asdict, schema.attributes)),
        "settings": asdict(model.settings),
        "pruning": asdict(model.pruning),
        "columns": list(map(asdict, model.columns)),
        "tree": describe_tree(model.tree),
    }
    return _one_record_a_line(document) + "\n"


def open_model(source: Source) -> Model:
    """From a path or a file's bytes. Raises SavedFileError."""
    saved = open_document(source, MODEL, _ModelFile)
    tree = build_tree(saved.tree, Schema(saved.attributes, saved.target.name, saved.target.classes))
    model = Model(tree, saved.settings, saved.pruning, saved.columns, saved.target.labels)
    if fault := _fault(model):
        raise damaged(MODEL, fault)
    return model


def _fault(model: Model) -> str | None:
    schema = model.tree.schema
    name_lists = [schema.names, schema.classes, *(attribute.levels for attribute in schema.attributes)]
    if not schema.attributes or any(len(set(names)) != len(names) for names in name_lists):
        return "it needs attributes, and no name, class or category may appear twice"
    if model.labels and not _labels_fit(model.labels, model.tree):
        return "its labels do not match its classes"
    in_use = {column.name: column.kind for column in model.columns_to_read if column.used}
    if any(in_use.get(attribute.name) != attribute.kind for attribute in schema.attributes):
        return "its column records do not match its attributes"
    return None


def _labels_fit(labels: tuple[Label, ...], tree: Tree) -> bool:
    known = [label for label in labels if label is not None]
    return (
        len(labels) == len(tree.schema.classes)
        and len(set(known)) == len(known)
        and len({isinstance(label, str) for label in known}) == 1
        and not tree.arrays.tallies[:, [label is None for label in labels]].any()
    )


def _one_record_a_line(value: Any, indent: str = "") -> str:
    inside = indent + "  "
    if isinstance(value, list) and value:
        return "[\n" + ",\n".join(inside + to_json(record) for record in value) + f"\n{indent}]"
    if isinstance(value, dict) and any(isinstance(part, list) for part in value.values()):
        parts = (f"{inside}{to_json(key)}: {_one_record_a_line(part, inside)}" for key, part in value.items())
        return "{\n" + ",\n".join(parts) + f"\n{indent}}}"
    return to_json(value)
