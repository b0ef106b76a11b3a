"""An ensemble's part of a saved model: what all methods share."""

from abc import abstractmethod
from dataclasses import asdict
from functools import reduce
from operator import or_
from pkgutil import resolve_name
from typing import Annotated, Any, get_args

from pydantic import Field, GetCoreSchemaHandler, GetPydanticSchema

from treetutor.data.schema import Schema
from treetutor.ensembles.ensemble import Ensemble
from treetutor.ensembles.members import TreeList
from treetutor.ensembles.methods import METHODS
from treetutor.ensembles.settings import EnsembleSettings
from treetutor.export.saved.document import MODEL, SavedFileError, SavedRecord, damaged, require
from treetutor.export.saved.tree import SavedTree, build_tree, describe_tree
from treetutor.tree.tree import Tree

# Small enough that no sum of them overflows.
SavedScore = Annotated[float, Field(gt=-1e200, lt=1e200)]


class EnsembleRecord(SavedRecord):
    """The fields that a method saves. Each method has a subclass, in a module beside this one."""

    method: str
    settings: Any

    @abstractmethod
    def build(self, schema: Schema) -> Ensemble:
        """Check that the fields fit together, and make the ensemble."""

    @staticmethod
    def describe(ensemble: Any) -> dict[str, Any]:
        """Give a value for each field but `method`, `settings` and `trees`."""
        return {}


def _schema_of_any_record(_base: type, handler: GetCoreSchemaHandler) -> Any:
    records = reduce(or_, (resolve_name(method.record) for method in METHODS.values()))
    return handler.generate_schema(Annotated[records, Field(discriminator="method")])


# To pydantic, whichever registered record the file's "method" names.
SavedEnsemble = Annotated[EnsembleRecord, GetPydanticSchema(_schema_of_any_record)]


def describe_ensemble(ensemble: Ensemble) -> dict[str, Any]:
    record: type[EnsembleRecord] = resolve_name(METHODS[ensemble.settings.method].record)
    (method,) = get_args(record.model_fields["method"].annotation)
    common = {"method": method, "settings": asdict(ensemble.settings)}
    return common | record.describe(ensemble) | {"trees": list(map(describe_tree, ensemble.trees))}


def build_ensemble(saved: SavedEnsemble, schema: Schema) -> Ensemble:
    try:
        require(saved.settings.resolved(schema) == saved.settings, "its settings are incomplete")
        ensemble = saved.build(schema)
    except SavedFileError:
        raise
    except ValueError as error:
        raise damaged(MODEL, str(error).rstrip(".")) from None
    numeric = {schema.attributes[index].name for index in schema.numeric}
    require(numeric.issuperset(ensemble.binned), "it bins an attribute that is no number")
    return ensemble


def build_trees(saved: list[SavedTree], schema: Schema) -> tuple[Tree, ...]:
    trees = TreeList()
    for number, tree in enumerate(saved):
        require(tree.gaps != "fractions", f"tree {number} divides rows, which no member does")
        trees.append(build_tree(tree, schema))
    return tuple(trees)


def require_rounds(n_rounds: int, settings: EnsembleSettings, may_stop: bool) -> None:
    wanted = settings.n_estimators or 0
    require(n_rounds == wanted or (may_stop and n_rounds < wanted), "it lacks rounds, or has too many")
