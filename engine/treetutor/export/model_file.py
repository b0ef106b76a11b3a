"""The saved model: a tree or an ensemble, how it was learned, and how its table was read."""

from dataclasses import asdict, replace
from typing import Any, Literal

from pydantic import ConfigDict, JsonValue, ValidationError

from treetutor.data.formats.source import Source
from treetutor.data.limits import MEGABYTE
from treetutor.data.schema import Attribute, Schema
from treetutor.data.table import Column
from treetutor.export.model import AnyModel, EnsembleModel, Model
from treetutor.export.saved.c50 import SavedVoters, build_voters, describe_voters
from treetutor.export.saved.class_labels import open_label, saved_label
from treetutor.export.saved.document import (
    MAX_SAVED_BYTES,
    MODEL,
    FileHeader,
    SavedRecord,
    damaged,
    header,
    open_document,
    read_content,
    to_json,
)
from treetutor.export.saved.ensemble import SavedEnsemble, build_ensemble, describe_ensemble
from treetutor.export.saved.tree import SavedTree, build_tree, describe_tree
from treetutor.growing.settings import Settings
from treetutor.importers.model import ImportedModel
from treetutor.importers.stored import StoredModel
from treetutor.pruning.settings import Pruning
from treetutor.text.messages import tr


class _Target(SavedRecord):
    name: str
    classes: tuple[str, ...]
    labels: tuple[JsonValue, ...] = ()

    @property
    def opened_labels(self) -> tuple[Any, ...]:
        return tuple(map(open_label, self.labels))


class _Kind(FileHeader):
    model_config = ConfigDict(extra="ignore")

    kind: Literal["tree", "ensemble", "imported"]


class _AnyModelFile(FileHeader):
    kind: str
    target: _Target
    attributes: tuple[Attribute, ...]
    columns: tuple[Column, ...] = ()

    @property
    def table_schema(self) -> Schema:
        return Schema(self.attributes, self.target.name, self.target.classes)


class _TreeFile(_AnyModelFile):
    settings: Settings
    pruning: Pruning
    tree: SavedTree
    voters: SavedVoters | None = None

    def build(self) -> Model:
        tree = build_tree(self.tree, self.table_schema)
        voters = build_voters(self.voters, tree, self.settings)
        return Model(
            tree, self.settings, self.pruning, self.columns, self.target.opened_labels, voters=voters
        )


class _EnsembleFile(_AnyModelFile):
    ensemble: SavedEnsemble

    def build(self) -> EnsembleModel:
        return EnsembleModel(
            build_ensemble(self.ensemble, self.table_schema), self.columns, self.target.opened_labels
        )


class _ImportedFile(_AnyModelFile):
    imported: dict[str, Any]

    def build(self) -> EnsembleModel:
        table = {"attributes": self.attributes, "target": self.target.name, "classes": self.target.classes}
        try:
            model = ImportedModel.of(StoredModel.model_validate(self.imported | table))
        except ValueError as error:
            fault = error.errors()[0]["msg"] if isinstance(error, ValidationError) else str(error)
            raise damaged(MODEL, fault.removeprefix("Value error, ")) from None
        return EnsembleModel(model, self.columns, self.target.opened_labels)


_FILES: dict[str, type[_TreeFile | _EnsembleFile | _ImportedFile]] = {
    "tree": _TreeFile,
    "ensemble": _EnsembleFile,
    "imported": _ImportedFile,
}


def model_json(model: AnyModel) -> str:
    schema = model.predictor.schema
    if fault := _fault(model):
        raise ValueError(f"This model cannot be saved: {fault}.")
    labels = tuple(map(saved_label, model.labels))
    document = header(MODEL) | {
        "kind": "tree" if isinstance(model, Model) else "ensemble",
        "target": {"name": schema.target, "classes": schema.classes, "labels": labels},
        "attributes": list(map(asdict, schema.attributes)),
        # The reason is a sentence in the reader's language, and the file is the same in every language.
        "columns": [asdict(replace(column, why_set_aside=None)) for column in model.columns],
    }
    if isinstance(model, Model):
        document |= {"settings": asdict(model.settings), "pruning": asdict(model.pruning)}
        document["tree"] = describe_tree(model.tree)
        if model.voters:
            document["voters"] = describe_voters(model.voters)
    elif isinstance(model.ensemble, ImportedModel):
        stored = model.ensemble.stored.model_dump(mode="json", exclude={"attributes", "target", "classes"})
        document |= {"kind": "imported", "imported": stored}
    else:
        document["ensemble"] = describe_ensemble(model.ensemble)
    text = _one_record_a_line(document) + "\n"
    if len(text.encode()) > MAX_SAVED_BYTES:
        limit = MAX_SAVED_BYTES // MEGABYTE
        raise ValueError(
            tr(
                "This model is over {limit} MB, too large to open again. Limit its trees or depth.",
                limit=limit,
            )
        )
    return text


def open_any_model(source: Source) -> AnyModel:
    """Open a saved tree or ensemble from a path or a file's bytes. Raises SavedFileError."""
    content = read_content(source)
    model = open_document(content, MODEL, _FILES[open_document(content, MODEL, _Kind).kind]).build()
    if fault := _fault(model):
        raise damaged(MODEL, fault)
    return model


def _fault(model: AnyModel) -> str | None:
    """Say what is inconsistent in a model, if anything."""
    schema = model.predictor.schema
    name_lists = [schema.names, schema.classes, *(attribute.levels for attribute in schema.attributes)]
    if not schema.attributes or any(len(set(names)) != len(names) for names in name_lists):
        return "it needs attributes, and no name, class or category may appear twice"
    if model.labels and not _labels_fit(model):
        return "its labels do not match its classes"
    in_use = {column.name: column.kind for column in model.columns_to_read if column.used}
    if any(in_use.get(attribute.name) != attribute.kind for attribute in schema.attributes):
        return "its column records do not match its attributes"
    return None


def _labels_fit(model: AnyModel) -> bool:
    labels = model.labels
    known = [label for label in labels if label is not None]
    return (
        len(labels) == len(model.predictor.schema.classes)
        and len(set(known)) == len(known)
        and _can_be_sorted(known)
        and not model.known_classes[[label is None for label in labels]].any()
    )


def _can_be_sorted(labels: list[Any]) -> bool:
    try:
        return bool(sorted(labels))
    except (ArithmeticError, TypeError, ValueError):
        return False


def _one_record_a_line(value: Any, indent: str = "") -> str:
    inside = indent + "  "
    if isinstance(value, list) and value:
        # An ensemble's trees are spread over lines as a single tree is.
        are_trees = isinstance(value[0], dict) and "nodes" in value[0]
        records = (_one_record_a_line(each, inside) if are_trees else to_json(each) for each in value)
        return "[\n" + ",\n".join(inside + record for record in records) + f"\n{indent}]"
    if isinstance(value, dict) and any(isinstance(part, list) for part in value.values()):
        parts = (f"{inside}{to_json(key)}: {_one_record_a_line(part, inside)}" for key, part in value.items())
        return "{\n" + ",\n".join(parts) + f"\n{indent}}}"
    return to_json(value)
