"""TreeTutor's library: read a table, learn a decision tree from it, and see how it was learned."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from treetutor.data.builtin import load_table
    from treetutor.data.errors import TableError
    from treetutor.data.reader import read_table
    from treetutor.estimators.boosting import (
        AdaBoostClassifier,
        AdaBoostRegressor,
        GradientBoostingClassifier,
        GradientBoostingRegressor,
    )
    from treetutor.estimators.c50 import C50Classifier
    from treetutor.estimators.forests import (
        BaggingClassifier,
        BaggingRegressor,
        ExtraTreesClassifier,
        ExtraTreesRegressor,
        RandomForestClassifier,
        RandomForestRegressor,
    )
    from treetutor.estimators.imported import from_model
    from treetutor.estimators.loading import load_model
    from treetutor.estimators.newton import NewtonBoostingClassifier, NewtonBoostingRegressor
    from treetutor.estimators.showing import show
    from treetutor.estimators.trees import C45Classifier, CARTClassifier, CARTRegressor, ID3Classifier
    from treetutor.text.language import set_language

__all__ = [
    "AdaBoostClassifier",
    "AdaBoostRegressor",
    "BaggingClassifier",
    "BaggingRegressor",
    "C45Classifier",
    "C50Classifier",
    "CARTClassifier",
    "CARTRegressor",
    "ExtraTreesClassifier",
    "ExtraTreesRegressor",
    "GradientBoostingClassifier",
    "GradientBoostingRegressor",
    "ID3Classifier",
    "NewtonBoostingClassifier",
    "NewtonBoostingRegressor",
    "RandomForestClassifier",
    "RandomForestRegressor",
    "TableError",
    "from_model",
    "load_model",
    "load_table",
    "read_table",
    "set_language",
    "show",
]

_NAMES_BY_MODULE = {
    "data.builtin": ["load_table"],
    "data.errors": ["TableError"],
    "data.reader": ["read_table"],
    "estimators.boosting": [
        "AdaBoostClassifier",
        "AdaBoostRegressor",
        "GradientBoostingClassifier",
        "GradientBoostingRegressor",
    ],
    "estimators.c50": ["C50Classifier"],
    "estimators.forests": [
        "BaggingClassifier",
        "BaggingRegressor",
        "ExtraTreesClassifier",
        "ExtraTreesRegressor",
        "RandomForestClassifier",
        "RandomForestRegressor",
    ],
    "estimators.imported": ["from_model"],
    "estimators.loading": ["load_model"],
    "estimators.newton": ["NewtonBoostingClassifier", "NewtonBoostingRegressor"],
    "estimators.showing": ["show"],
    "estimators.trees": ["C45Classifier", "CARTClassifier", "CARTRegressor", "ID3Classifier"],
    "text.language": ["set_language"],
}
_MODULES = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}


def __getattr__(name: str) -> Any:
    """Names are imported on first use: scikit-learn alone takes longer than the whole command line."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
