"""AdaBoost: each tree learns from weights that stress the mistakes of the one before."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats
from treetutor.ensembles.ensemble import (
    Ensemble,
    MemberInputs,
    checked_number,
    mean_error,
    votes_of,
    weighted_rows,
)
from treetutor.ensembles.medians import running_medians
from treetutor.ensembles.members import TreeList, bin_for_boosting, declare_workload, member_rng
from treetutor.ensembles.rare_categories import MinCategoryRows, min_category_rows
from treetutor.ensembles.reweighting import AdaBoostRound, StopReason, compute_round, stop_reason_for
from treetutor.ensembles.routing import end_nodes_in_each, expect_routing
from treetutor.ensembles.settings import AdaBoostSettings
from treetutor.growing.grower import grow
from treetutor.properties import cached_property
from treetutor.pruning.size_choice import Progress

_MOST_ANSWERS_AT_ONCE = 2**21


@dataclass(frozen=True, eq=False, kw_only=True)
class AdaBoost(Ensemble):
    """A fitted AdaBoost. A row's totals are each class's sum of α, and its outputs shares of the vote."""

    settings: AdaBoostSettings
    n_classes: int  # that the training rows have; 0 for numbers
    errors: tuple[float, ...]
    alphas: tuple[float, ...]

    @property
    def ending(self) -> StopReason:
        return stop_reason_for(self.errors[-1], self.n_classes) or StopReason.ALL_ROUNDS

    @property
    def counts_votes(self) -> bool:
        return True

    @cached_property
    def tree_weights(self) -> Floats:
        """Each tree's α. A lone tree that is no better than chance gets 1, so that it still decides."""
        return np.array(self.alphas if any(self.alphas) else [1.0])

    @property
    def error_bounds(self) -> Floats:
        """The bound on a classifier's training error after each round: the product of the normalisers.

        They are those of the form with the half, which is 2·√(e(1−e)) for two classes at a rate of 1.
        """
        if self.schema.is_regression:
            raise ValueError("The bound on the training error is for classes.")
        errors, halves = np.array(self.errors), np.array(self.alphas) * (1 if self.settings.half else 0.5)
        halves[errors == 0] = 0.0
        normalisers = errors * np.exp(halves) + (1 - errors) * np.exp(-halves)
        with np.errstate(over="ignore"):
            return np.where(errors == 0, 0.0, np.cumprod(normalisers))

    def rounds(self) -> Iterator[AdaBoostRound]:
        """Recompute each round from the trees, so that no round's arrays need be kept."""
        table = _normalised(self.training)
        for number, tree in enumerate(self.trees):
            worked = compute_round(table, self.settings, self.n_classes, tree, sum(self.alphas[:number]))
            yield worked
            table = replace(table, weights=worked.new_weights)

    def round(self, number: int) -> AdaBoostRound:
        checked_number(number, self.n_rounds, "round")
        expect_routing(self.training.n_rows * number)
        return next(worked for index, worked in enumerate(self.rounds()) if index == number)

    def member(self, number: int) -> MemberInputs:
        weighted = replace(self.training, weights=self.round(number).weights)
        return member_of(weighted, self.settings, number, self.min_category_rows)

    def additions(self, number: int) -> Floats:
        return np.asarray(self.tree_weights[number] * votes_of(self.trees[number]))

    def outputs_from(self, totals: Floats, n_rounds: int) -> Floats:
        return np.asarray(totals / self.tree_weights[:n_rounds].sum())

    def margins(self, table: EncodedTable, upto: int | None = None) -> Floats:
        """For each row, its own class's share of the vote less the largest other share: −1 to 1."""
        if self.schema.is_regression:
            raise ValueError("Margins are for classes.")
        shares = self.predict_outputs(table.values, upto)
        is_own = table.targets[:, None] == np.arange(shares.shape[1])
        return np.asarray(shares[is_own] - np.where(is_own, 0.0, shares).max(axis=1))


@dataclass(frozen=True, eq=False, kw_only=True)
class AdaBoostR2(AdaBoost):
    """AdaBoost for regression: the median of the trees' predictions, weighted by α. A tree adds its α."""

    is_additive = False

    def additions(self, number: int) -> Floats:
        return np.full((self.trees[number].n_nodes, 1), self.tree_weights[number])

    def predict_outputs(self, values: Floats, upto: int | None = None) -> Floats:
        outputs = np.empty((values.shape[1], 1))
        for rows, medians in self._medians(values, self.rounds_in(upto)):
            outputs[rows, 0] = medians[:, -1]
        return outputs

    def staged_outputs(self, values: Floats) -> Iterator[Floats]:
        blocks = [medians for _, medians in self._medians(values, self.n_rounds)]
        return (stage[:, None].copy() for stage in np.vstack(blocks or [np.empty((0, self.n_rounds))]).T)

    def staged_errors(self, table: EncodedTable) -> Floats:
        values, targets, weights = weighted_rows(table)
        errors = np.zeros(self.n_rounds)
        for rows, medians in self._medians(values, self.n_rounds):
            of_block = [mean_error(self.schema, stage, targets[rows], weights[rows]) for stage in medians.T]
            errors += np.array(of_block) * weights[rows].sum() / weights.sum()
        return errors

    def _medians(self, values: Floats, n_rounds: int) -> Iterator[tuple[slice, Floats]]:
        """Yield the weighted medians for a block of rows at a time, with a column for each round."""
        block = max(1, _MOST_ANSWERS_AT_ONCE // n_rounds)
        for first in range(0, values.shape[1], block):
            nodes = end_nodes_in_each(self.trees[:n_rounds], values[:, first : first + block])
            answers = np.column_stack([self.answers(number)[own] for number, own in enumerate(nodes)])
            find_medians = running_medians.sized_for(answers.size // 4)
            yield (
                slice(first, first + block),
                find_medians(answers, answers.argsort(), self.tree_weights[:n_rounds]),
            )


def fit_adaboost(
    table: EncodedTable, settings: AdaBoostSettings, *, progress: Progress | None = None
) -> AdaBoost:
    settings = settings.resolved(table.schema)
    table, binned = bin_for_boosting(table, settings.cuts)
    n_classes = 0 if table.schema.is_regression else len(np.unique(table.targets[table.weights > 0]))
    declare_workload(table, settings.n_estimators)
    weighted, trees, errors, alphas = _normalised(table), TreeList(), [], list[float]()
    min_rows = min_category_rows(table)
    for number in range(settings.n_estimators):
        trees.append(grow(*member_of(weighted, settings, number, min_rows)))
        worked = compute_round(weighted, settings, n_classes, trees[-1], sum(alphas))
        errors.append(worked.error)
        alphas.append(worked.alpha)
        if progress:
            progress(number + 1, settings.n_estimators)
        if worked.ending:
            break
        weighted = replace(weighted, weights=worked.new_weights)
    return (AdaBoost if n_classes else AdaBoostR2)(
        schema=table.schema,
        settings=settings,
        trees=tuple(trees),
        table=table,
        binned=binned,
        n_classes=n_classes,
        errors=tuple(errors),
        alphas=tuple(alphas),
    )


def _normalised(table: EncodedTable) -> EncodedTable:
    return replace(table, weights=table.weights / table.weights.sum())


def member_of(
    weighted: EncodedTable, settings: AdaBoostSettings, number: int, min_rows: MinCategoryRows
) -> MemberInputs:
    """What a round's tree is grown from: the weighted rows, or for regression a sample drawn by weight."""
    if weighted.schema.is_regression:
        rows, counts = np.flatnonzero(weighted.weights), np.zeros(weighted.n_rows)
        probabilities = weighted.weights[rows] / weighted.weights[rows].sum()
        counts[rows] = member_rng(settings.random_state, number).multinomial(len(rows), probabilities)
        weighted = replace(weighted, weights=counts)
    return MemberInputs(weighted, settings.of_member(number, settings.cuts, min_rows))
