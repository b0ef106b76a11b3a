"""A split that was chosen by hand, as the test that the grower would have recorded for it."""

import math
from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Attribute, Floats, Integers, Records
from treetutor.growing.grower import grow_by
from treetutor.growing.moves import Move
from treetutor.growing.replay import Replay
from treetutor.splitting.choices import Categories, Choices, Ranking, Surrogates
from treetutor.splitting.criteria import purity
from treetutor.splitting.rows import NodeRows, NodeStats, Training
from treetutor.splitting.thresholds import place_threshold
from treetutor.text.messages import Message, named, tr
from treetutor.tree.arrays import NODE, NONE, TEST, MissingPolicy, TreeArrays
from treetutor.tree.conditions import write_value

MOST_BRANCHES = 1000


class UnfitMoveError(ValueError):
    """A move that cannot be made on these rows with these settings. The message is a sentence."""


class _ChosenTest(NamedTuple):
    record: Records  # of one test
    level_branches: Integers
    n_branches: int
    branches: Integers  # of the node's rows; NONE for a missing value


def stump_for(replay: Replay, choices: Choices, node: int, move: Move) -> TreeArrays:
    """The node with its test, and children whose totals are still to be filled in."""
    schema, node_rows = replay.tree.schema, replay.rows_at(node)
    if move.attribute not in schema.names:
        raise UnfitMoveError(tr("{attribute} is not one of the attributes.", attribute=named(move.attribute)))
    index = schema.index_of(move.attribute)
    attribute, column = schema.attributes[index], replay.table.values[index, node_rows.rows]
    if attribute.is_category != (move.threshold is None):
        wrong = (
            Message("{attribute} is categorical, so it cannot be split at a threshold.")
            if attribute.is_category
            else Message("{attribute} is numeric, so its split needs a threshold.")
        )
        raise UnfitMoveError(wrong.tr(attribute=named(attribute.name)))
    test = (_by_groups if attribute.is_category else _by_threshold)(replay, index, column, move)
    test.record["attribute"] = index

    nodes = np.zeros(1 + test.n_branches, NODE)
    nodes[0] = replay.tree.nodes[node]
    nodes["turn"], nodes["depth"] = np.arange(len(nodes)), np.arange(len(nodes)) > 0
    tests, level_branches = test.record, test.level_branches
    if choices.surrogates != Surrogates.NEVER or replay.tree.arrays.strict:
        tests, level_branches = _with_surrogates(replay, choices, node_rows, test)
    root = nodes[0]
    root.first_child, root.n_children, root.first_test, root.n_tests = 1, test.n_branches, 0, len(tests)
    root.stop, root.gain = 0, _gain(choices, replay.examine(node).stats, test)
    tallies = np.zeros((len(nodes), replay.training.n_slots))
    return replay.tree.arrays._replace(
        nodes=nodes, tallies=tallies, tests=tests, level_branches=level_branches
    )


def training_on(training: Training, node_rows: NodeRows) -> Training:
    """The table as if it had only a node's rows, and only the attributes that are left there."""
    weights = np.zeros(len(training.weights))
    weights[node_rows.rows] = training.weights[node_rows.rows] * node_rows.fractions
    return training._replace(
        weights=weights, preference=training.preference[~node_rows.used[training.preference]]
    )


def _by_threshold(replay: Replay, index: int, column: Floats, move: Move) -> _ChosenTest:
    assert move.threshold is not None
    threshold = move.threshold
    is_high = column >= threshold if move.strict else column > threshold
    is_low = ~is_high & ~np.isnan(column)
    if not (is_low.any() and is_high.any()):
        attribute = replay.tree.schema.attributes[index]
        raise UnfitMoveError(_why_undivided(attribute, column))
    low, high = float(column[is_low].max()), float(column[is_high].min())
    if move.strict != replay.tree.arrays.strict and threshold in (low, high):
        threshold = place_threshold(replay.training, replay.choices, index, low, high)
    record = np.zeros(1, TEST)
    record["threshold"], record["low"], record["high"], record["first_level"] = threshold, low, high, NONE
    return _ChosenTest(record, np.zeros(0, np.int32), 2, np.where(is_low | is_high, is_high, NONE))


def _why_undivided(attribute: Attribute, column: Floats) -> str:
    name = named(attribute.name)
    if np.isnan(column).all():
        return tr("{attribute} is missing in every row here, so no threshold divides them.", attribute=name)
    low, high = (write_value(attribute, float(end)) for end in (np.nanmin(column), np.nanmax(column)))
    return tr(
        "{attribute} runs from {low} to {high} here, so that threshold does not divide the rows.",
        attribute=name,
        low=low,
        high=high,
    )


def _by_groups(replay: Replay, index: int, column: Floats, move: Move) -> _ChosenTest:
    attribute, title = replay.tree.schema.attributes[index], replay.settings.preset.title
    codes = {level: code for code, level in enumerate(attribute.levels)}
    groups = [[codes[level] for level in group if level in codes] for group in move.groups]
    groups = [group for group in groups if group] if move.groups else [[code] for code in codes.values()]
    level_branches = np.full(len(codes), NONE, np.int32)
    for branch, group in enumerate(groups):
        level_branches[group] = branch
    n_branches, is_left_out = len(groups), level_branches == NONE
    if replay.choices.missing_policy == MissingPolicy.FRACTIONS and is_left_out.any():
        # As in C5.0. CART leaves such a value to its surrogates.
        level_branches[is_left_out], n_branches = n_branches, n_branches + 1
    branches = np.append(level_branches, NONE)[np.nan_to_num(column, nan=NONE).astype(np.int64)]
    name = named(attribute.name)
    if len(np.unique(branches[branches != NONE])) < 2:
        raise UnfitMoveError(tr("{attribute} would send all the rows to the same branch.", attribute=name))
    if replay.choices.missing_policy == MissingPolicy.SURROGATES and n_branches > 2:
        too_many = Message("The split on {attribute} has {n} branches, but {algorithm} allows only 2.")
        raise UnfitMoveError(too_many.tr(attribute=name, n=n_branches, algorithm=title))
    if n_branches > MOST_BRANCHES:
        raise UnfitMoveError(tr("A split by hand can have at most {n:,} branches.", n=MOST_BRANCHES))
    record = np.zeros(1, TEST)
    record["threshold"] = record["low"] = record["high"] = math.nan
    return _ChosenTest(record, level_branches, n_branches, branches)


def _with_surrogates(
    replay: Replay, choices: Choices, node_rows: NodeRows, test: _ChosenTest
) -> tuple[Records, Integers]:
    """The test and its surrogates, from a stump grown to predict each row's side from that attribute."""
    sides = np.zeros(replay.table.n_rows)
    sides[node_rows.rows] = test.branches == 1
    training = training_on(replay.training, node_rows)._replace(
        targets=sides, preference=test.record["attribute"].astype(np.int64)
    )
    unlimited = choices._replace(
        ranking=Ranking.GAIN,
        categories=Categories.BEST_SUBSET,
        max_depth=1,
        min_split=2.0,
        min_leaf=1.0,
        max_leaves=0,
        min_gain=0.0,
        min_weighted_gain=0.0,
    )
    stump = grow_by(replay.table, replay.settings, training, unlimited).arrays
    tests, level_branches = stump.tests.copy(), stump.level_branches.copy()
    tests["threshold"][0] = test.record["threshold"][0]
    level_branches[: len(test.level_branches)] = test.level_branches
    return tests, level_branches


def _gain(choices: Choices, stats: NodeStats, test: _ChosenTest) -> float:
    """The split's gain, with no penalty, since nothing was searched."""
    n_slots, bins = len(stats.tally), test.branches + 1
    weights = np.bincount(bins, stats.weights, test.n_branches + 1)[1:]
    tallies = np.bincount(bins * n_slots + stats.slots, stats.amounts, (test.n_branches + 1) * n_slots)
    tallies = tallies.reshape(-1, n_slots)[1:]
    after = sum(purity(choices.criterion, *branch) for branch in zip(tallies, weights, strict=True))
    before = purity(choices.criterion, tallies.sum(axis=0), weights.sum())
    gain = float(after - before) / stats.weight
    return gain if gain > stats.tolerance else 0.0
