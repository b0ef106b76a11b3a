"""The registry of ensemble methods. A new method is registered here.

Parts in higher layers are given by name, and each layer imports its own on first use. So imports still run
one way, and the command line starts without scikit-learn.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from treetutor.ensembles.adaboost import fit_adaboost
from treetutor.ensembles.ensemble import Ensemble
from treetutor.ensembles.forest import fit_forest
from treetutor.ensembles.gradient_boosting import fit_gradient_boosting
from treetutor.ensembles.newton import fit_newton_boosting
from treetutor.ensembles.settings import (
    AdaBoostSettings,
    EnsembleSettings,
    ForestSettings,
    GradientSettings,
    NewtonSettings,
)


class EnsembleMethod(NamedTuple):
    settings: type[EnsembleSettings]
    fit: Callable[..., Ensemble]
    wording: str  # an `EnsembleWording`, as "module:class"
    record: str  # an `EnsembleRecord` for saved models, as "module:class"
    estimators: tuple[str, str]  # the classifier and the regressor that `treetutor` exports


_forest = partial(
    EnsembleMethod,
    settings=ForestSettings,
    fit=fit_forest,
    wording="treetutor.explain.forest.wording:ForestWording",
    record="treetutor.export.saved.forest:SavedForest",
)
METHODS = {
    "bagging": _forest(estimators=("BaggingClassifier", "BaggingRegressor")),
    "forest": _forest(estimators=("RandomForestClassifier", "RandomForestRegressor")),
    "extra_trees": _forest(estimators=("ExtraTreesClassifier", "ExtraTreesRegressor")),
    "adaboost": EnsembleMethod(
        settings=AdaBoostSettings,
        fit=fit_adaboost,
        wording="treetutor.explain.adaboost.wording:AdaBoostWording",
        record="treetutor.export.saved.adaboost:SavedAdaBoost",
        estimators=("AdaBoostClassifier", "AdaBoostRegressor"),
    ),
    "gradient_boosting": EnsembleMethod(
        settings=GradientSettings,
        fit=fit_gradient_boosting,
        wording="treetutor.explain.gradient.wording:GradientWording",
        record="treetutor.export.saved.gradient:SavedGradientBoosting",
        estimators=("GradientBoostingClassifier", "GradientBoostingRegressor"),
    ),
    "newton_boosting": EnsembleMethod(
        settings=NewtonSettings,
        fit=fit_newton_boosting,
        wording="treetutor.explain.newton.wording:NewtonWording",
        record="treetutor.export.saved.newton:SavedNewtonBoosting",
        estimators=("NewtonBoostingClassifier", "NewtonBoostingRegressor"),
    ),
}
