"""The three ensemble pages: the choices that a link can carry for each, and the settings made from them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, get_args

from treetutor.data.schema import Schema
from treetutor.ensembles import settings as kinds
from treetutor.ensembles.adaboost import AdaBoost
from treetutor.ensembles.ensemble import EnsembleT
from treetutor.ensembles.forest import Forest
from treetutor.ensembles.gradient_boosting import GradientBoosting
from treetutor.ensembles.settings import (
    AdaBoostSettings,
    EnsembleSettings,
    ForestSettings,
    GradientSettings,
    NewtonSettings,
)
from treetutor.explain.ensembles.members import round_count, tree_count
from treetutor.explain.forest.trees import METHOD_NAMES
from treetutor.text.messages import Message
from treetutor_app.state import link, sources
from treetutor_app.state.link import Bounded, Param, one_of

MOST_ROUNDS = 500
_MOST_ROWS = 1_000_000

TEST_PERCENT = Param[int | None]("ensemble_test", None, Bounded(0, 50))


@dataclass(frozen=True, eq=False)
class EnsemblePage(Generic[EnsembleT]):
    """An ensemble page's choices. A field of the settings class `kind` is called `prefix_field` in a link.

    The page opens on the table `example`. `books` gives, for a built-in table, the fields with which its
    book works it; they stand until the visitor chooses otherwise.
    """

    count_label: ClassVar[Message] = Message("Number of rounds")

    path: str
    title: Message
    prefix: str
    kind: type[EnsembleSettings]
    methods: Mapping[str, Message]  # by their names in links. Of several, the field "method" picks one.
    parsers: Mapping[str, Any]
    example: str
    books: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    @property
    def method(self) -> str:
        """The one of `methods` that the page is set to."""
        return str(self.chosen("method")) if len(self.methods) > 1 else next(iter(self.methods))

    def count(self, n: int) -> str:
        """Write a value of `n_estimators` with what it counts."""
        return round_count(n)

    def named(self, name: str) -> str:
        return f"{self.prefix}_{name}"

    def param(self, name: str) -> Param[Any]:
        default, parse = getattr(self.kind, name), self.parsers[name]
        if parse is bool:
            return link.switch(self.named(name), default)
        return Param(self.named(name), default, parse)

    def chosen(self, name: str) -> Any:
        """The visitor's own value, or else the book's, or else the library's."""
        param = self.param(name)
        return param.get_or(self.books.get(sources.DATA.get(), {}).get(name, param.default))

    def settings(self, schema: Schema) -> EnsembleSettings:
        return self.kind(**self._chosen_fields(schema)).resolved(schema)

    def _chosen_fields(self, schema: Schema) -> dict[str, Any]:
        """Leave out the choices that have no meaning for this table. The link keeps them."""
        unsuited = ("criterion", "half") if schema.is_regression else ("loss",)
        return {name: self.chosen(name) for name in self.parsers if name not in unsuited}


class ForestPage(EnsemblePage[Forest]):
    count_label = Message("Number of trees")

    def count(self, n: int) -> str:
        return tree_count(n)

    def settings(self, schema: Schema) -> ForestSettings:
        fields = self._chosen_fields(schema)
        if self.method == "bagging":
            del fields["max_features"]
        if self.method == "extra_trees" and not fields["bootstrap"]:
            del fields["max_samples"]
        else:
            fields["bootstrap"] = True
        return ForestSettings(**fields).resolved(schema)


class GradientPage(EnsemblePage[GradientBoosting]):
    """Both methods have gradient boosting's defaults for what they share, so that they can be compared."""

    def param(self, name: str) -> Param[Any]:
        if name in ("method", "tree_method"):
            return Param(self.named(name), "gradient" if name == "method" else "exact", self.parsers[name])
        return EnsemblePage.param(replace(self, kind=NewtonSettings) if name in _OF_NEWTON else self, name)

    def settings(self, schema: Schema) -> GradientSettings:
        fields = self._chosen_fields(schema)
        del fields["method"]
        own = {name: fields.pop(name) for name in _OF_NEWTON}
        if self.method == "gradient":
            return GradientSettings(**fields).resolved(schema)
        for name in ("loss", "alpha", "leaf_median", "min_samples_leaf"):
            fields.pop(name, None)
        cuts: kinds.BoostingCuts = "every" if own.pop("tree_method") == "exact" else "binned"
        return NewtonSettings(**fields, **own, cuts=cuts).resolved(schema)


_CRITERION = one_of(("gini", "entropy", "error"))
_OF_MEMBERS = {
    "n_estimators": Bounded(1, MOST_ROUNDS),
    "min_samples_leaf": Bounded(1, _MOST_ROWS),
    "random_state": Bounded(0, 9999),
}
_OF_BOOSTING = _OF_MEMBERS | {"max_depth": Bounded(1, 8), "learning_rate": Bounded(0.001, 2.0)}
_OF_NEWTON = {
    **dict.fromkeys(("reg_lambda", "reg_alpha", "gamma", "min_child_weight"), Bounded(0.0, 1e12)),
    "colsample_bytree": Bounded(0.05, 1.0),
    "max_leaf_nodes": Bounded(2, 256),
    "tree_method": one_of(("exact", "hist")),
}

FOREST = ForestPage(
    "forest",
    Message("Forest"),
    "forest",
    ForestSettings,
    METHOD_NAMES,
    _OF_MEMBERS
    | {
        "method": one_of(get_args(kinds.ForestMethod)),
        "criterion": _CRITERION,
        "max_depth": Bounded(1, 100),
        "max_features": Bounded(1, 2000),
        "max_samples": Bounded(1, _MOST_ROWS),
        "min_samples_split": Bounded(2, _MOST_ROWS),
        "bootstrap": bool,
        "voting": one_of(get_args(kinds.Voting)),
    },
    "moons",
)
ADABOOST = EnsemblePage[AdaBoost](
    "adaboost",
    Message("AdaBoost"),
    "ada",
    AdaBoostSettings,
    {"adaboost": Message("AdaBoost")},
    _OF_BOOSTING | {"criterion": _CRITERION, "half": bool, "loss": one_of(get_args(kinds.ErrorScale))},
    "ten-points",
    {
        slug: {"n_estimators": 3, "half": True, "criterion": "error"}
        for slug in ("ten-points", "boosting-toy")
    },
)
GRADIENT_BOOSTING = GradientPage(
    "gradient-boosting",
    Message("Gradient boosting"),
    "boost",
    GradientSettings,
    {"gradient": Message("Gradient boosting"), "newton": Message("Newton boosting")},
    _OF_BOOSTING
    | _OF_NEWTON
    | {
        "method": one_of(("gradient", "newton")),
        "loss": one_of(("squared_error", "absolute_error", "huber")),
        "start": one_of(get_args(kinds.Start)),
        "subsample": Bounded(0.05, 1.0),
        "alpha": Bounded(0.05, 1.0),
        "leaf_median": one_of(get_args(kinds.MedianRule)),
        "n_iter_no_change": Bounded(1, MOST_ROUNDS),
        "validation_fraction": Bounded(0.05, 0.5),
    },
    "rent",
    {
        "rent": {"n_estimators": 3, "max_depth": 1, "learning_rate": 1.0},
        "ten-steps": {"n_estimators": 6, "max_depth": 1, "learning_rate": 1.0, "start": "zero"},
    },
)
ENSEMBLE_PAGES: dict[str, EnsemblePage] = {page.path: page for page in (FOREST, ADABOOST, GRADIENT_BOOSTING)}
