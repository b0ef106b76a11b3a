"""Trees and forests grown on copies of a table that differ in a few rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import fmean
from typing import Literal, NamedTuple

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Flags
from treetutor.ensembles.ensemble import Ensemble
from treetutor.ensembles.fitting import fit_ensemble
from treetutor.ensembles.settings import ForestSettings
from treetutor.explain.ensembles.regions import typical_row
from treetutor.explain.regions import RegionGrid, Regions, attributes_by_importance
from treetutor.explain.scores import row_count
from treetutor.growing.grower import grow
from treetutor.growing.settings import Settings
from treetutor.properties import cached_property
from treetutor.pruning.roles import Role
from treetutor.pruning.size_choice import Progress
from treetutor.teaching.limits.scoring import UnsuitableTableError, require_classes
from treetutor.text.markup import RichText
from treetutor.text.messages import rich, tr
from treetutor.text.numbers import format_percent
from treetutor.tree.tree import Tree

Change = Literal["drop", "relabel"]

N_COPIES, N_TREES_IN_A_FOREST = 6, 40
MOST_CELLS, MOST_CLASSES = 50_000, 20
# Every tree predicts every cell, and a forest's shades are smooth.
_CELLS_ALONG_A_FOREST = 68
_FEWEST_ROWS, _FEWEST_ROWS_TO_HOLD_OUT, _HELD_OUT_SHARE = 4, 40, 0.3


class StabilityScores(NamedTuple):
    """Averages: the share of rows on which two of the models differ, and the share that one gets right."""

    disagreement: float
    accuracy: float


@dataclass(frozen=True, eq=False)
class Instability:
    """Models grown on changed copies of `training`, and compared on the rows `judged`."""

    training: EncodedTable
    judged: Flags
    change: Change
    n_changed: int
    trees: tuple[Tree, ...]
    forests: tuple[Ensemble, ...]

    @cached_property
    def of_trees(self) -> StabilityScores:
        return self._stability(self.trees)

    @cached_property
    def of_forests(self) -> StabilityScores:
        return self._stability(self.forests)

    @property
    def judged_rows(self) -> str:
        role = Role.TRAINING if self.training.weights[self.judged].any() else Role.TEST
        return row_count(int(self.judged.sum()), role)

    @property
    def conclusion(self) -> RichText:
        n_different, rows = len({_shape(tree) for tree in self.trees}), row_count(self.n_changed)
        if n_different == 1:
            return rich(
                "Changing {rows} gives the same tree in all {tries} tries.", rows=rows, tries=N_COPIES
            )
        return rich(
            "Changing {rows} gives {n} different trees in {tries} tries. On average, two trees disagree on "
            "**{trees}** of the {judged}, and two forests disagree on **{forests}**.",
            rows=rows,
            n=n_different,
            tries=N_COPIES,
            trees=format_percent(self.of_trees.disagreement),
            judged=self.judged_rows,
            forests=format_percent(self.of_forests.disagreement),
        )

    @cached_property
    def axes(self) -> tuple[int, ...]:
        """The attributes that the trees use most."""
        return tuple(sorted(attributes_by_importance(*self.trees)[:2]))

    def regions(self) -> tuple[list[Regions], list[Regions]]:
        """The decision regions of the trees, and those of the forests."""
        place = (self.training, self.axes, typical_row(self.training))

        def mapped(model: Tree | Ensemble, grid: RegionGrid) -> Regions:
            return grid.regions(model.predict_outputs(grid.values))

        members = [tree for forest in self.forests for tree in forest.trees]
        of_forests = RegionGrid(members, *place, _CELLS_ALONG_A_FOREST)
        return (
            [mapped(tree, RegionGrid([tree], *place)) for tree in self.trees],
            [mapped(forest, of_forests) for forest in self.forests],
        )

    def _stability(self, models: Sequence[Tree | Ensemble]) -> StabilityScores:
        values, targets = self.training.values_of(self.judged), self.training.targets[self.judged]
        answers = [model.predict(values) for model in models]
        return StabilityScores(
            fmean(np.mean(first != second) for first, second in combinations(answers, 2)),
            fmean(np.mean(one == targets) for one in answers),
        )


def measure_instability(
    table: EncodedTable, change: Change, n_changed: int, seed: int, progress: Progress | None = None
) -> Instability:
    """Grow a tree and a forest on each of several copies, with `n_changed` rows changed (half at most)."""
    _require_suitable_table(table)
    # The held-out rows stay the same whatever the seed, so that one run can be compared with the next.
    held_out = np.random.default_rng(0).permutation(table.n_rows) < _HELD_OUT_SHARE * table.n_rows
    holds_out = table.n_rows >= _FEWEST_ROWS_TO_HOLD_OUT
    training = table.keeping(~held_out) if holds_out else table
    n_changed = min(n_changed, int(np.count_nonzero(training.weights)) // 2)
    rng = np.random.default_rng(seed)
    trees, forests = [], []
    for number in range(N_COPIES):
        copy = perturbed_copy(training, change, n_changed, rng)
        trees.append(grow(copy, Settings("cart")))
        settings = ForestSettings(n_estimators=N_TREES_IN_A_FOREST, random_state=N_COPIES * seed + number)
        forests.append(fit_ensemble(copy, settings, n_jobs=1))
        if progress:
            progress(number + 1, N_COPIES)
    judged = held_out if holds_out else np.ones(table.n_rows, np.bool_)
    return Instability(training, judged, change, n_changed, tuple(trees), tuple(forests))


def perturbed_copy(table: EncodedTable, change: Change, count: int, rng: np.random.Generator) -> EncodedTable:
    rows = rng.choice(np.flatnonzero(table.weights), count, replace=False)
    if change == "drop":
        return table.keeping(~np.isin(np.arange(table.n_rows), rows))
    targets, n_classes = table.targets.copy(), len(table.schema.classes)
    targets[rows] = (targets[rows] + rng.integers(1, n_classes, count)) % n_classes
    return replace(table, targets=targets)


def _require_suitable_table(table: EncodedTable) -> None:
    require_classes(table)
    if table.n_rows < _FEWEST_ROWS or not 2 <= len(table.schema.classes) <= MOST_CLASSES:
        raise UnsuitableTableError(
            tr(
                "This experiment needs at least {n} rows, and from 2 to {maximum} classes.",
                n=_FEWEST_ROWS,
                maximum=MOST_CLASSES,
            )
        )
    if table.values.size > MOST_CELLS:
        raise UnsuitableTableError(
            tr(
                "This table has {n:,} cells, but the experiment allows at most {maximum:,}.",
                n=table.values.size,
                maximum=MOST_CELLS,
            )
        )


def _shape(tree: Tree) -> tuple[str, ...]:
    """A tree's tests and predictions, without its counts."""
    return tuple(
        str(tree.prediction(node) if tree.is_leaf(node) else list(map(str, tree.conditions(node))))
        for node in tree.walk()
    )
