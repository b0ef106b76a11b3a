"""A regression tree and a straight line, asked about values of x beyond those of their training rows."""

from dataclasses import dataclass

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats
from treetutor.teaching.limits.bias_variance import draw_samples, regression_tree
from treetutor.text.markup import RichText
from treetutor.text.messages import rich
from treetutor.text.numbers import format_number

PLACES: Floats = np.linspace(0, 2, 401)


def trend(x: Floats) -> Floats:
    return 3 * x


@dataclass(frozen=True, eq=False)
class Extrapolation:
    """The predictions at PLACES of a tree, and of linear regression."""

    training: EncodedTable
    tree: Floats
    line: Floats

    @property
    def conclusion(self) -> RichText:
        return rich(
            "A regression tree cannot extrapolate. For every x to the right of the training rows, it "
            "predicts **{tree}**. At x = {x}, the true value is **{true}** and linear regression predicts "
            "{line}.",
            tree=format_number(self.tree[-1]),
            x=PLACES[-1],
            true=trend(PLACES)[-1],
            line=format_number(self.line[-1]),
        )


def extrapolation(depth: int, n_rows: int, noise_sd: float, seed: int) -> Extrapolation:
    training = draw_samples(trend, n_rows, noise_sd, seed)[0]
    line = np.polynomial.Polynomial.fit(training.values[0], training.targets, 1)
    return Extrapolation(training, regression_tree(training, depth).predict(PLACES[None]), line(PLACES))
