"""Error against the number of leaves, with a marker at the tree of one step."""

import math
from collections.abc import Mapping

import numpy as np

from treetutor.data.schema import Attribute, Floats, Integers
from treetutor.explain.scores import ROLE_TITLES, Scores, error_for_display, leaf_count
from treetutor.player.panes import charts
from treetutor.player.panes.charts import Axis, axis_of
from treetutor.pruning.curves import size_curve
from treetutor.pruning.learning import Learned
from treetutor.pruning.scores import scores
from treetutor.pruning.states import tree_so_far
from treetutor.pruning.steps import Outcome, Stage
from treetutor.text.markup import escape
from treetutor.text.messages import tr

_MAX_POINTS, _MAX_PRE_PRUNED_POINTS = 60, 24
_MAX_ON_A_PLAIN_AXIS, _MAX_TICKS, _HEIGHT_PX = 40, 6, 100


class ErrorChart:
    """The curves are the same at every step: each tree on the way from the full tree down to one leaf."""

    def __init__(self, learned: Learned) -> None:
        self._schema = schema = learned.table.schema
        by_cost = bool(learned.settings.costs)
        self._scale = 1 if by_cost or schema.is_regression else 100
        curves = _curves(learned)
        most = max(learned.grown.n_leaves, *(int(leaves.max()) for _, leaves, _ in curves.values()), 2)
        self._is_log = most > _MAX_ON_A_PLAIN_AXIS
        self._x = self._leaves_axis(most)
        highest = max(float(self._shown(errors).max()) for _, _, errors in curves.values())
        title = tr("Average cost") if by_cost else "RMSE" if schema.is_regression else tr("Error (%)")
        self._y = axis_of(Attribute(title, "number"), 0.0, 1.25 * highest or 1.0, 3 * _HEIGHT_PX)
        self._y = self._y._replace(ticks=self._y.ticks[:: 1 + len(self._y.ticks) // 5])
        self._lines = "".join(
            charts.line([*map(self._place, leaves.tolist(), errors.tolist())], f"error {kind}")
            for kind, (_, leaves, errors) in curves.items()
        )
        key = (f'<span class="{kind}">{escape(name)}</span>' for kind, (name, _, _) in curves.items())
        self._key = f'<div class="error-key">{"".join(key)}</div>'

    def html(self, n_leaves: int, measured: Scores) -> str:
        across = self._place(n_leaves, 0.0)[0]
        marks = charts.label(leaf_count(n_leaves), across, 100, "accent hanging") + "".join(
            charts.dot(*self._place(n_leaves, score.loss), f"marker {role.name.lower()}")
            for role, score in measured.items()
        )
        guide = charts.line([(across, 0), (across, 84)], "guide")
        return self._key + charts.chart(self._x, self._y, guide + self._lines, marks, "errors")

    def _shown(self, errors: Floats) -> Floats:
        return np.asarray(self._scale * error_for_display(self._schema, errors))

    def _place(self, n_leaves: int, error: float) -> tuple[float, float]:
        up = self._y.percent(float(self._shown(np.array(error))))
        return min(self._x.percent(math.log(n_leaves) if self._is_log else float(n_leaves)), 100), min(
            up, 100
        )

    def _leaves_axis(self, most: int) -> Axis:
        if self._is_log:
            counts = [n for power in range(7) for n in (10**power, 3 * 10**power) if n <= most]
            ticks = [(math.log(n), f"{n:,}") for n in counts[:: 1 + (len(counts) > _MAX_TICKS)]]
            return Axis(tr("Leaves (log scale)"), *charts.padded(0.0, math.log(most), 0.03), ticks)
        every = next(n for n in (1, 2, 5, 10) if most <= _MAX_TICKS * n)
        ticks = [(float(n), str(n)) for n in range(1, most + 1) if n == 1 or (n % every == 0 and n > 1)]
        return Axis(tr("Leaves"), *charts.padded(1.0, most, 0.03), ticks)


def _curves(learned: Learned) -> Mapping[str, tuple[str, Integers, Floats]]:
    """Return, by its class in the style sheet, each curve's name, numbers of leaves and errors."""
    curve = size_curve(learned)
    picked = -np.unique(np.geomspace(1, len(curve.leaves), _MAX_POINTS).round().astype(np.int64))
    picked = np.unique(np.append(picked % len(curve.leaves), curve.chosen))[::-1]
    leaves, errors = curve.leaves[picked], {role: one[picked] for role, one in curve.errors.items()}
    if learned.pruning.early_stopping:
        # Pre-pruning passes through its own small trees, on its way up from the root.
        done = learned.steps.decisions
        made = np.flatnonzero((done["stage"] == Stage.EARLY_STOPPING) & (done["outcome"] == Outcome.KEPT)) + 1
        numbers = [0, *made[:-1][:: 1 + len(made) // _MAX_PRE_PRUNED_POINTS], *made[-1:]]
        trees = [tree_so_far(learned, int(number)) for number in numbers]
        measured, is_larger = [scores(learned, tree) for tree in trees], leaves > trees[-1].n_leaves
        leaves = np.append([tree.n_leaves for tree in trees], leaves[is_larger])
        errors = {
            role: np.append([one[role].loss for one in measured], larger[is_larger])
            for role, larger in errors.items()
        }
    curves = {role.name.lower(): (str(ROLE_TITLES[role]), leaves, one) for role, one in errors.items()}
    candidates = learned.path or learned.depth_scores
    if candidates and candidates.cross_validated:
        curves["folds"] = (tr("Cross-validation"), candidates.leaves, candidates.cross_validated.errors)
    return curves
