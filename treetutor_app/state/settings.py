"""The growing and pruning choices that a link can carry, and the engine's settings made from them."""

import json
from collections.abc import Collection
from functools import partial
from typing import Any, NamedTuple, get_args

from pydantic import TypeAdapter

from treetutor.data.schema import Schema
from treetutor.growing import algorithms
from treetutor.growing.costs import checked_costs
from treetutor.growing.settings import C50_FIELDS, CONVENTION_FIELDS, Settings
from treetutor.pruning import settings as pruning
from treetutor.pruning.conventions import CONVENTIONS
from treetutor.pruning.settings import Pruning
from treetutor_app.state import link
from treetutor_app.state.link import Bounded, Param, one_of

_MOST_ROWS = 1_000_000
_MOST_SEEDS = 9999
_NAMES = TypeAdapter(tuple[str, ...])
# Unlike the json module, it refuses deep nesting with a ValueError.
_JSON = TypeAdapter[Any](Any)
_MOST_TRIALS = 30
ALL_ROWS, RANDOM_SPLIT, BY_COLUMN = "all", "random", "column:"


def _names(text: str) -> tuple[str, ...]:
    return _NAMES.validate_json(text) if text.startswith("[") else (text,)


def _params(owner: type, **parsers: Any) -> dict[str, Param[Any]]:
    return {name: Param(name, getattr(owner, name), parse) for name, parse in parsers.items()}


GROWING: dict[str, Param[Any]] = _params(
    Settings,
    algorithm=one_of(get_args(algorithms.AlgorithmName)),
    criterion=one_of(get_args(algorithms.CriterionName)),
    max_depth=Bounded(0, 10_000),
    min_samples_split=Bounded(2, _MOST_ROWS),
    min_samples_leaf=Bounded(1, _MOST_ROWS),
    max_leaf_nodes=Bounded(2, _MOST_ROWS),
    min_gain=Bounded(0.0, 1e15),
    max_features=Bounded(1, 2000),
    random_state=Bounded(0, _MOST_SEEDS),
    threshold=one_of(get_args(algorithms.ThresholdRule)),
    ratio_rule=one_of(get_args(algorithms.RatioRule)),
    zero_gain=one_of(get_args(algorithms.ZeroGainRule)),
    grouping=one_of(get_args(algorithms.GroupingRule)),
    class_weight=one_of(get_args(algorithms.ClassWeight)),
) | {"tie_order": Param[Any]("tie_order", (), _names, lambda names: json.dumps(names, ensure_ascii=False))}
GROWING |= {name: link.switch(name, getattr(Settings, name)) for name in ("subsets", "winnow", "rules")}
GROWING["trials"] = Param("trials", 1, Bounded(1, _MOST_TRIALS))
GROWING["costs"] = Param(
    "costs",
    (),
    lambda text: checked_costs(_JSON.validate_json(text)),
    partial(json.dumps, ensure_ascii=False),
)

PRUNING: dict[str, Param[Any]] = _params(
    Pruning,
    confidence=Bounded(0.001, 0.5),
    formula=one_of(get_args(pruning.Formula)),
    z=Bounded(0.0, 10.0),
    equal_error=one_of(get_args(pruning.EqualErrorRule)),
    risk=one_of(get_args(pruning.Risk)),
    cp=Bounded(0.0, 1.0),
    ccp_alpha=Bounded(0.0, 1e15),
    choice=one_of(get_args(pruning.Choice)),
    folds=Bounded(2, 20),
    seed=Bounded(0, _MOST_SEEDS),
) | {
    "method": Param("pruning", Pruning.method, one_of(get_args(pruning.Method))),
    "early_stopping": link.switch("early_stopping"),
    "subtree_raising": link.switch("subtree_raising", True),
    "global_pruning": link.switch("global_pruning", True),
}

CONVENTION = Param("convention", "default", one_of(CONVENTIONS))
TREE = GROWING | PRUNING | {"convention": CONVENTION}
SPLIT = Param("split", ALL_ROWS, str)
VALIDATION_PERCENT = Param("validation", 25, Bounded(0, 50))
TEST_PERCENT = Param("test", 25, Bounded(0, 45))


def _node_numbers(text: str) -> tuple[int, ...]:
    return tuple(abs(int(number)) for number in text.split(".") if number)


CUT, RESTORED = (
    Param[tuple[int, ...]](name, (), _node_numbers, lambda nodes: ".".join(map(str, nodes)))
    for name in ("cut", "restored")
)
# Node numbers mean something only for the tree that they were picked on, which this names.
EDITED_TREE = link.verbatim("edited")


class HandEdits(NamedTuple):
    cut: tuple[int, ...] = ()
    restored: tuple[int, ...] = ()


def edits_to(digests: Collection[str]) -> HandEdits:
    return HandEdits(CUT.get(), RESTORED.get()) if EDITED_TREE.get() in digests else HandEdits()


def set_edits(tree: str, edits: HandEdits) -> None:
    cut, restored = (CUT.write(nodes) or None for nodes in edits)
    link.update({CUT.name: cut, RESTORED.name: restored, EDITED_TREE.name: tree if any(edits) else None})


def forget_need_of_validation_rows() -> None:
    """Turn off pruning that needs validation rows, which on a new table nobody asked to hold out."""
    PRUNING["early_stopping"].clear()
    if chosen("method") == "reduced_error":
        PRUNING["method"].clear()


def chosen(name: str) -> Any:
    """Return a field of Settings or Pruning: the visitor's own value, or else their convention's."""
    convention, param = CONVENTIONS[CONVENTION.get()], TREE[name]
    return param.get_or({**convention.settings, **convention.pruning}.get(name, param.default))


def growing_settings(schema: Schema) -> Settings:
    """Make Settings from the link. A choice with no meaning for this table is left out, but not cleared."""
    fields = {name: chosen(name) for name in GROWING}
    if (fields["criterion"] == "variance") != schema.is_regression:
        fields["criterion"] = None
    if schema.is_regression:
        fields["class_weight"] = None
    original = schema.original
    fields["tie_order"] = tuple(name for name in fields["tie_order"] if name in original.names)
    return Settings(**_fitted_to_c50(fields, original)).renamed(schema.translation, original.target)


def _fitted_to_c50(fields: dict[str, Any], schema: Schema) -> dict[str, Any]:
    """Drop the options that the algorithm does not take. For a numeric target, CART replaces C5.0."""
    if schema.is_regression and fields["algorithm"] == "c50":
        fields["algorithm"] = "cart"
    left_out = CONVENTION_FIELDS if fields["algorithm"] == "c50" else C50_FIELDS
    if fields["rules"]:
        fields["trials"] = 1
    takes_costs = not (fields["rules"] or fields["winnow"] or fields["trials"] > 1)
    fields["costs"] = tuple(one for one in fields["costs"] if takes_costs and {*one[:2]} <= {*schema.classes})
    return {name: value for name, value in fields.items() if name not in left_out}


def pruning_settings(schema: Schema) -> Pruning:
    fields = {name: chosen(name) for name in PRUNING}
    if schema.is_regression and fields["method"] == "pessimistic":
        fields["method"] = "default"
    if not growing_settings(schema).preset.has_c50_steps:
        del fields["global_pruning"]
    if fields["cp"] is not None:
        fields["ccp_alpha"] = None
    return Pruning(**fields)
