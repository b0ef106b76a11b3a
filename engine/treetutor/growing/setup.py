"""From a table and a user's settings to the plain arrays and numbers that the grower runs on."""

from functools import lru_cache

import numpy as np

from treetutor.data.binning import NO_BINS
from treetutor.data.encoded import EncodedTable
from treetutor.data.presorting import SortedColumns
from treetutor.data.schema import Flags, Floats, Integers, Schema
from treetutor.growing.costs import cost_matrix, cost_weights, weighs_rows
from treetutor.growing.newton import NewtonTreeSettings, for_newton
from treetutor.growing.settings import ResidualTreeSettings, Settings
from treetutor.jit.compiling import without_enums
from treetutor.splitting.choices import Categories, Choices, Cuts, Placement, Ranking, Surrogates
from treetutor.splitting.criteria import Criterion
from treetutor.splitting.gain_floor import NAMING_SHARE, share_of_average
from treetutor.splitting.merging import MOST_LEVELS_TO_GROUP
from treetutor.splitting.rows import MOST_SLOTS, Training, has_no_weights
from treetutor.text.messages import named, tr
from treetutor.tree.arrays import NONE, MissingPolicy
from treetutor.tree.decision_rule import DecisionRule, majority

NO_LIMIT = 2**31 - 1
MANY_VALUED_SHARE = 0.3
# Residuals that are equal on paper differ in their last digits if their rows went through different leaves.
_RESIDUAL_ROUNDING = 1e-13

_CRITERIA = {
    "entropy": Criterion.ENTROPY,
    "gain_ratio": Criterion.ENTROPY,
    "gini": Criterion.GINI,
    "error": Criterion.ERROR,
    "variance": Criterion.VARIANCE,
}
_RATIO_RANKINGS = {"plain": Ranking.RATIO, "above_average": Ranking.RATIO_AMONG_AVERAGE_GAIN}
_PLACEMENTS = {
    "midpoint": Placement.MIDPOINT,
    "observed": Placement.OBSERVED,
    "strict": Placement.MIDPOINT_STRICT,
}


def prepare(table: EncodedTable, settings: Settings) -> tuple[Training, Choices]:
    settings = settings.resolved(table.schema)
    table = with_class_weights(table, settings)
    training, choices = _training(table, settings), without_enums(_choices(table, settings))
    if isinstance(settings, NewtonTreeSettings):
        return for_newton(training, choices, settings)
    if weighs_rows(table.schema, settings.costs):
        return _with_costs(training, choices, cost_weights(table, settings.costs))
    if choices.cuts == Cuts.BINNED and table.schema.is_regression and not len(training.repeats):
        return training, _for_counted_rows(choices) if has_no_weights(training, choices) else choices
    return training, choices


def _for_counted_rows(choices: Choices) -> Choices:
    """If every row weighs 1, the variance's gain is Newton boosting's with λ = 0, and H counts rows."""
    return choices._replace(has_exact_sums=True, min_child_weight=choices.min_leaf)


def decision_rule_for(schema: Schema, settings: Settings, root_tally: Floats) -> DecisionRule:
    """How the tree's leaves choose a class. Costs that are in the rows' weights are not applied again."""
    if not settings.preset.root_wins_ties or weighs_rows(schema, settings.costs):
        return DecisionRule()
    if settings.costs:
        return DecisionRule(costs=cost_matrix(schema, settings.costs))
    return DecisionRule(favourite=majority(root_tally))


def _with_costs(training: Training, choices: Choices, costs: Floats) -> tuple[Training, Choices]:
    """Weight the rows by cost, and shrink the minimum sizes so that they ask for no more rows."""
    weights, least = training.weights * costs[training.targets.astype(np.int64)], float(costs.min())
    return (
        training._replace(weights=weights, second_class_cost=float(costs[1] / costs[0])),
        choices._replace(min_leaf=choices.min_leaf * least, min_split=choices.min_split * least),
    )


def with_class_weights(table: EncodedTable, settings: Settings) -> EncodedTable:
    """The table with its classes balanced, if the settings ask for that and they are not yet."""
    if not settings.class_weight:
        return table
    factors = class_weights(table, settings)
    is_balanced = np.allclose(factors, 1.0, rtol=0, atol=1e-9)
    return table if is_balanced else table.with_weights(table.weights * factors)


def class_weights(table: EncodedTable, settings: Settings) -> Floats:
    """For each row, the weight of its class: all rows / (classes present × rows of the class)."""
    if not settings.class_weight:
        return np.ones(table.n_rows)
    classes = table.targets.astype(np.int64)
    totals = np.bincount(classes, table.weights)
    even_share = totals.sum() / np.count_nonzero(totals)
    return np.asarray(even_share / np.where(totals > 0, totals, even_share))[classes]


def has_missing_in_training(table: EncodedTable) -> bool:
    """Whether a training row has a missing value. Held-out rows must not affect the tree."""
    return table.has_missing_values and bool(table.weights[np.isnan(table.values).any(axis=0)].any())


def _training(table: EncodedTable, settings: Settings) -> Training:
    schema = table.schema
    if len(schema.classes) > MOST_SLOTS:
        raise ValueError(
            tr(
                "{target} has over {most:,} classes. Is it a number or an identifier?",
                target=named(schema.target),
                most=MOST_SLOTS,
            )
        )
    n_levels, is_numeric, order_index, first_level = _layout_of(
        tuple(len(each.levels) if each.is_category else NONE for each in schema.attributes)
    )
    many_valued = ~is_numeric
    if many_valued.any():
        many_valued = n_levels >= MANY_VALUED_SHARE * table.row_counts.sum() - 1e-6
    if settings.preset.categories == Categories.MERGED_GROUPS:
        # Grouping cures an attribute of having many values. Without it, "not applicable" counts as one.
        many_valued = ~is_numeric & (n_levels + 1 >= MANY_VALUED_SHARE * table.weights.sum() - 1e-6)
        many_valued &= not settings.subsets
    winnowed = set(map(schema.index_of, settings.winnowed))
    by_column = np.arange(len(n_levels))
    if settings.random_ties:
        np.random.default_rng(settings.random_state).shuffle(by_column)
    preference = dict.fromkeys([*map(schema.index_of, settings.tie_order), *by_column.tolist()])
    min_level_rows = np.zeros(len(n_levels), np.int64)
    for name, n_rows in settings.min_category_rows:
        min_level_rows[schema.index_of(name)] = n_rows
    bins = (table.bins or table.with_bins().bins) if settings.cuts == "binned" else None
    columns = table.presorted.columns if settings.cuts == "every" else _unsorted(order_index, table.n_rows)
    # J48's and Newton boosting's searches need each row apart.
    needs_rows = settings.preset.counts_known_rows or isinstance(settings, NewtonTreeSettings)
    n_counted = 0 if needs_rows else len(columns.ranks)
    return Training(
        values=table.values,
        targets=table.targets,
        weights=table.weights,
        repeats=np.empty(0) if table.repeats is None or table.repeats.max() <= 1 else table.repeats,
        ordered=columns.lists,
        n_listed=len(columns.lists) - n_counted,
        ranks=columns.ranks[:n_counted],
        distinct=columns.distinct[:n_counted],
        bin_codes=(bins or NO_BINS).codes,
        bin_edges=(bins or NO_BINS).edges,
        order_index=columns.order_index,
        first_level=first_level,
        min_level_rows=min_level_rows,
        preference=np.array([index for index in preference if index not in winnowed], np.int64),
        many_valued=many_valued & ~many_valued.all(),
        n_slots=max(len(schema.classes), 1),
    )


def _unsorted(order_index: Integers, n_rows: int) -> SortedColumns:
    lists, ranks = np.empty((0, n_rows), np.int64), np.empty((0, n_rows), np.uint8)
    return SortedColumns(lists, order_index, ranks, np.empty((0, 0)))


@lru_cache(maxsize=64)
def _layout_of(level_counts: tuple[int, ...]) -> tuple[Integers, Flags, Integers, Integers]:
    """Index the attributes by kind, once for a whole ensemble. A numeric attribute's count is NONE."""
    n_levels, is_numeric = np.maximum(level_counts, 0, dtype=np.int64), np.equal(level_counts, NONE)
    order_index = np.where(is_numeric, np.cumsum(is_numeric, dtype=np.int64) - 1, NONE)
    return n_levels, is_numeric, order_index, np.concatenate(([0], np.cumsum(n_levels)))


def _choices(table: EncodedTable, settings: Settings) -> Choices:
    preset = settings.preset
    min_leaf = float(settings.min_samples_leaf or 1)
    categories = preset.categories
    if categories == Categories.BEST_SUBSET and settings.grouping == "one_against_rest":
        categories = Categories.ONE_AGAINST_REST
    if categories == Categories.MERGED_GROUPS and not settings.subsets:
        categories = Categories.BRANCH_EACH_IF_TWO_FILL
    if categories == Categories.MERGED_GROUPS:
        _require_groupable(table.schema)
    weight = float(table.weights.sum())
    of_average = share_of_average(weight, len(table.schema.classes) or 1)
    uses_ratio = settings.criterion == "gain_ratio"
    needs_surrogates = (
        settings.surrogates
        and preset.missing_policy == MissingPolicy.SURROGATES
        and has_missing_in_training(table)
    )
    # Every number gets a plain Python type: numba compiles again for each new combination of types.
    return Choices(
        criterion=_CRITERIA[str(settings.criterion)],
        ranking=preset.ranking or (_RATIO_RANKINGS[str(settings.ratio_rule)] if uses_ratio else Ranking.GAIN),
        categories=categories,
        placement=preset.placement or _PLACEMENTS[str(settings.threshold)],
        cuts=Cuts[settings.cuts.upper()],
        missing_policy=preset.missing_policy,
        surrogates=Surrogates.ALWAYS if needs_surrogates else Surrogates.NEVER,
        splits_on_zero_gain=settings.zero_gain == "split",
        guards_thresholds=preset.guards_thresholds,
        sizes_are_weights=preset.sizes_are_weights,
        epsilon=preset.epsilon,
        close_share=preset.close_share,
        max_depth=NO_LIMIT if settings.max_depth is None else int(min(settings.max_depth, NO_LIMIT)),
        min_split=max(float(settings.min_samples_split), 2 * min_leaf),
        min_leaf=min_leaf,
        max_leaves=int(min(settings.max_leaf_nodes or 0, NO_LIMIT)),
        min_gain=float(settings.min_gain),
        min_weighted_gain=float(settings.min_impurity_decrease * weight),
        attributes_tried=int(min(settings.max_features or NO_LIMIT, NO_LIMIT)),
        seed=as_seed(settings.random_state),
        counts_known_rows=preset.counts_known_rows,
        charges_by_span=preset.charges_by_span,
        pure_share=preset.pure_share,
        least_branch=preset.least_branch,
        floor_of_average=of_average,
        floor_of_naming=NAMING_SHARE * (1 - of_average),
        target_rounding=_RESIDUAL_ROUNDING if isinstance(settings, ResidualTreeSettings) else 0.0,
    )


def as_seed(random_state: int) -> int:
    return int(random_state % 2**32)


def _require_groupable(schema: Schema) -> None:
    for attribute in schema.attributes:
        if len(attribute.levels) > MOST_LEVELS_TO_GROUP:
            raise ValueError(
                tr(
                    "{attribute} has over {limit:,} categories, too many to group. Do not use it, or turn "
                    "grouping (`subsets`) off.",
                    attribute=named(attribute.name),
                    limit=MOST_LEVELS_TO_GROUP,
                )
            )
