"""An ensemble in a page of text: what it is, how it did as it grew, and which attributes it leans on."""

import math
from collections.abc import Iterator

import numpy as np

from treetutor.ensembles.adaboost import AdaBoost
from treetutor.ensembles.ensemble import Ensemble
from treetutor.ensembles.forest import Forest
from treetutor.ensembles.gradient_boosting import GradientBoosting
from treetutor.ensembles.importance import impurity_importance
from treetutor.ensembles.out_of_bag import out_of_bag
from treetutor.ensembles.reweighting import Ending
from treetutor.export.documents.labels import printable
from treetutor.text.numbers import counted, figure, percent
from treetutor.text.wording import listed

_MOST_ROUNDS_LISTED = 12
_MOST_ATTRIBUTES_LISTED = 10
_FOREST_TITLES = {"bagging": "Bagging", "forest": "Random forest", "extra_trees": "Extra-trees"}
_ENDINGS = {
    Ending.PERFECT: "The last tree makes no mistake, so the run ends and that tree decides alone.",
    Ending.NO_BETTER_THAN_CHANCE: "The last tree is no better than chance, so the run ends.",
}


def ensemble_text(ensemble: Ensemble) -> str:
    lines: list[str] = []
    if isinstance(ensemble, Forest):
        lines += _forest(ensemble)
    elif isinstance(ensemble, AdaBoost):
        lines += _adaboost(ensemble)
    elif isinstance(ensemble, GradientBoosting):
        lines += _gradient_boosting(ensemble)
    if ensemble.binned:
        lines.append(f"Cuts were tried only between bins for {listed(ensemble.binned)}.")
    return printable("\n".join([*lines, *_importance(ensemble)])) + "\n"


def _forest(forest: Forest) -> Iterator[str]:
    title = _FOREST_TITLES[forest.settings.method]
    yield f"{title} for {forest.schema.target}: {counted(forest.n_rounds, 'tree')}"
    if forest.table is not None and (judged := out_of_bag(forest)).n_rows[-1]:
        error, rows = judged.errors[-1], counted(int(judged.n_rows[-1]), "row")
        if forest.schema.is_regression:
            yield f"Root mean squared error out of bag: {figure(math.sqrt(error))} on {rows}"
        else:
            yield f"Accuracy out of bag: {percent(1 - error)} on {rows}"


def _adaboost(boosted: AdaBoost) -> Iterator[str]:
    yield f"AdaBoost for {boosted.schema.target}: {counted(boosted.n_rounds, 'round')}"
    for number in _rounds_listed(boosted):
        error, alpha = figure(boosted.errors[number]), figure(boosted.alphas[number])
        yield f"  Round {number + 1}: weighted error {error}, α = {alpha}"
    if boosted.ending in _ENDINGS:
        yield _ENDINGS[boosted.ending]


def _gradient_boosting(boosted: GradientBoosting) -> Iterator[str]:
    yield f"Gradient boosting for {boosted.schema.target}: {counted(boosted.n_rounds, 'round')}"
    if boosted.table is not None:
        losses, name = boosted.staged_losses(boosted.table), str(boosted.settings.loss).replace("_", " ")
        yield f"Mean loss ({name}) on the training rows: {figure(losses[0])} at the start"
        yield from (
            f"  Round {number + 1}: {figure(losses[number + 1])}" for number in _rounds_listed(boosted)
        )
    if boosted.stopped_early:
        yield "The loss on the validation rows had stopped falling, so the run ends."


def _rounds_listed(ensemble: Ensemble) -> list[int]:
    spread = np.linspace(0, ensemble.n_rounds - 1, min(ensemble.n_rounds, _MOST_ROUNDS_LISTED))
    return [round(number) for number in spread]


def _importance(ensemble: Ensemble) -> Iterator[str]:
    shares, names = impurity_importance(ensemble), ensemble.schema.names
    if shares.any():
        yield "Share of the impurity removed:"
    for index in np.argsort(-shares, kind="stable")[:_MOST_ATTRIBUTES_LISTED]:
        if shares[index]:
            yield f"  {names[index]}: {percent(shares[index])}"
