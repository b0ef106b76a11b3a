"""Models fitted to many noisy samples of a known function, with their error as bias², variance and noise."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from treetutor.data.encoded import EncodedTable, table_of
from treetutor.data.schema import Attribute, Floats, Schema
from treetutor.ensembles.ensemble import Ensemble
from treetutor.ensembles.fitting import fit_ensemble
from treetutor.ensembles.settings import ForestSettings, GradientSettings
from treetutor.growing.grower import grow
from treetutor.growing.settings import Settings
from treetutor.text.markup import RichText
from treetutor.text.messages import rich, sentences, tr
from treetutor.text.numbers import format_number
from treetutor.tree.tree import Tree

N_SAMPLES, MAX_DEPTH, N_TREES, LEARNING_RATE = 30, 8, 10, 0.5
# The midpoints of equal parts of [0, 1], so that a mean over them is the mean over x.
GRID: Floats = (np.arange(200) + 0.5) / 200
_SCHEMA = Schema((Attribute("x", "number"),), "y")
# An error within this factor of the lowest is too close to be called underfitting or overfitting.
_NEARLY_BEST = 1.05


def sine(x: Floats) -> Floats:
    return np.sin(2 * np.pi * x)


def draw_samples(
    function: Callable[[Floats], Floats], n_rows: int, noise_sd: float, seed: int
) -> list[EncodedTable]:
    """Draw training sets, with x uniform in [0, 1] and normal noise added to the function."""
    rng = np.random.default_rng(seed)
    inputs = rng.uniform(size=(N_SAMPLES, n_rows))
    targets = function(inputs) + noise_sd * rng.standard_normal(inputs.shape)
    return [table_of(_SCHEMA, x[None], y, None) for x, y in zip(inputs, targets, strict=True)]


@dataclass(frozen=True, eq=False)
class Decomposition:
    """One kind of model's `predictions[sample, place]` on GRID. `noise` is the variance of the noise."""

    predictions: Floats
    noise: float

    @property
    def mean(self) -> Floats:
        return np.asarray(self.predictions.mean(axis=0))

    @property
    def squared_bias(self) -> float:
        return float(np.mean((self.mean - sine(GRID)) ** 2))

    @property
    def variance(self) -> float:
        return float(self.predictions.var(axis=0).mean())

    @property
    def error(self) -> float:
        """The models' expected mean squared error on new rows."""
        return self.squared_bias + self.variance + self.noise


def _decompose(
    fit: Callable[[EncodedTable], Tree | Ensemble], samples: list[EncodedTable], noise_sd: float
) -> Decomposition:
    return Decomposition(np.array([fit(sample).predict(GRID[None]) for sample in samples]), noise_sd**2)


def regression_tree(table: EncodedTable, depth: int | None) -> Tree:
    return grow(table, Settings("cart", max_depth=depth))


def trees_by_depth(n_rows: int, noise_sd: float, seed: int) -> dict[int, Decomposition]:
    samples = draw_samples(sine, n_rows, noise_sd, seed)
    depths = range(1, MAX_DEPTH + 1)
    return {depth: _decompose(partial(regression_tree, depth=depth), samples, noise_sd) for depth in depths}


def depth_conclusion(by_depth: Mapping[int, Decomposition], depth: int) -> RichText:
    own, best = by_depth[depth], min(by_depth, key=lambda one: by_depth[one].error)
    if own.error <= _NEARLY_BEST * by_depth[best].error:
        verdict = tr("This depth balances bias and variance well.")
    elif depth < best:
        verdict = tr("These trees underfit: they are too simple to follow the true function.")
    else:
        verdict = tr("These trees overfit: each one follows the noise in its own sample.")
    # The total is that of the rounded parts, so that the sum on screen can be checked by hand.
    bias, variance, noise = (round(part, 3) for part in (own.squared_bias, own.variance, own.noise))
    parts = rich(
        "The expected test error is bias² + variance + noise = {sum} = **{error}**.",
        sum=f"{bias:.3f} + {variance:.3f} + {noise:.3f}",
        error=f"{bias + variance + noise:.3f}",
    )
    return sentences(verdict, parts)


@dataclass(frozen=True, eq=False)
class EnsembleEffects:
    """Bagging beside the full tree that it averages, and boosting beside the stump that it adds up."""

    full_tree: Decomposition
    bagging: Decomposition
    stump: Decomposition
    boosting: Decomposition

    @property
    def conclusion(self) -> RichText:
        return sentences(
            rich(
                "**Bagging mainly lowers variance**: here from {before} to {after}.",
                before=format_number(self.full_tree.variance),
                after=format_number(self.bagging.variance),
            ),
            rich(
                "**Boosting mainly lowers bias**: here bias² goes from {before} to {after}.",
                before=format_number(self.stump.squared_bias),
                after=format_number(self.boosting.squared_bias),
            ),
        )


def ensemble_effects(n_rows: int, noise_sd: float, seed: int) -> EnsembleEffects:
    samples, rng = draw_samples(sine, n_rows, noise_sd, seed), np.random.default_rng(seed)

    def bagging(table: EncodedTable) -> Ensemble:
        settings = ForestSettings(
            method="bagging", n_estimators=N_TREES, random_state=int(rng.integers(2**31))
        )
        return fit_ensemble(table, settings, n_jobs=1)

    def boosting(table: EncodedTable) -> Ensemble:
        settings = GradientSettings(max_depth=1, n_estimators=N_TREES, learning_rate=LEARNING_RATE)
        return fit_ensemble(table, settings, n_jobs=1)

    fits = (partial(regression_tree, depth=None), bagging, partial(regression_tree, depth=1), boosting)
    return EnsembleEffects(*(_decompose(fit, samples, noise_sd) for fit in fits))
