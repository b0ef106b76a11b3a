"""Which methods have a meaning for a table, and how they do side by side."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from treetutor.data.encoded import EncodedTable
from treetutor.growing.settings import Settings
from treetutor.pruning.learning import Learned, learn
from treetutor.pruning.pessimistic.pruner import NEEDS_CLASSES
from treetutor.pruning.roles import Role, TooFewRowsError, assign_folds, checked_roles, with_validation_rows
from treetutor.pruning.scores import Score, scores
from treetutor.pruning.settings import Method, Pruning
from treetutor.pruning.size_choice import Progress

METHODS: tuple[Method, ...] = ("none", "reduced_error", "pessimistic", "cost_complexity", "depth")


class MethodComparison(NamedTuple):
    method: Method
    early_stopping: bool
    leaves: int
    depth: int
    scores: dict[Role, Score]
    learned: Learned


def why_methods_do_not_apply(
    table: EncodedTable,
    roles: ArrayLike | None = None,
    pruning: Pruning = Pruning(),  # noqa: B008 (it is frozen)
) -> dict[str, str | None]:
    """For each method, and for "early_stopping": why it cannot be used, or None if it can."""
    parts = checked_roles(table, roles)
    reasons: dict[str, str | None] = dict.fromkeys((*METHODS, "early_stopping"))
    if table.schema.is_regression:
        reasons["pessimistic"] = NEEDS_CLASSES.tr()
    try:
        with_validation_rows(table, parts, pruning.validation_share, pruning.seed)
    except TooFewRowsError as error:
        reasons["reduced_error"] = reasons["early_stopping"] = str(error)
    try:
        assign_folds(table.keeping(parts == Role.TRAINING), pruning.folds, pruning.seed)
    except TooFewRowsError as error:
        reasons["depth"] = str(error)
        reasons["cost_complexity"] = str(error) if pruning.choice_used else None
    return reasons


def compare_methods(
    table: EncodedTable,
    settings: Settings,
    pruning: Pruning = Pruning(),  # noqa: B008 (it is frozen)
    roles: ArrayLike | None = None,
    *,
    grown: Learned | None = None,
    progress: Progress | None = None,
) -> list[MethodComparison]:
    """Prune one grown tree by each method that applies, and by early stopping alone.

    All learn from the same rows, so those that need validation rows take part only if `roles` has some.
    """
    parts, settings = checked_roles(table, roles), settings.for_one_tree
    plain = replace(pruning, early_stopping=False, cut=(), restored=())
    reasons = why_methods_do_not_apply(table, parts, replace(plain, method="cost_complexity"))
    variants = [replace(plain, method=method) for method in METHODS if reasons[method] is None]
    variants.insert(1, replace(plain, method="none", early_stopping=True))
    if not np.any(table.weights[parts == Role.VALIDATION]):
        variants = [variant for variant in variants if not variant.needs_validation_rows]
    results = []
    for done, variant in enumerate(variants, start=1):
        grown = learn(table, settings, variant, parts, grown=grown)
        size = (grown.tree.n_leaves, grown.tree.depth)
        results.append(MethodComparison(variant.method, variant.early_stopping, *size, scores(grown), grown))
        if progress:
            progress(done, len(variants))
    return results
