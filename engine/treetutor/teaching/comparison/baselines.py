"""Two simple models that a tree ought to beat."""

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats, Integers
from treetutor.ensembles.ensemble import weighted_rows
from treetutor.growing.costs import Costs, cost_matrix

# scikit-learn's var_smoothing: this share of an attribute's variance is added, so that none is 0.
_ADDED_VARIANCE = 1e-9


class ConstantModel:
    """The majority class, or the mean. Under costs, the class that costs least to predict for every row."""

    def __init__(self, table: EncodedTable, costs: Costs = ()) -> None:
        if table.schema.is_regression:
            self.answer = float(np.average(table.targets, weights=table.weights))
        elif costs:
            by_row = cost_matrix(table.schema, costs)[table.targets.astype(np.int64)]
            self.answer = float((table.weights @ by_row).argmin())
        else:
            self.answer = float(np.bincount(table.targets.astype(np.int64), table.weights).argmax())

    def predict(self, values: Floats) -> Floats:
        return np.full(values.shape[1], self.answer)


class NaiveBayes:
    """Naive Bayes: Gaussian for numbers, Laplace-smoothed for categories. Missing values are skipped."""

    def __init__(self, table: EncodedTable) -> None:
        values, targets, weights = weighted_rows(table)
        classes, self._n_classes = targets.astype(np.int64), len(table.schema.classes)
        with np.errstate(divide="ignore"):
            self._log_priors: Floats = np.log(self._by_class(classes, weights) / weights.sum())
        self._log_likelihoods: dict[int, Floats] = {}
        self._gaussians: dict[int, tuple[Floats, Floats]] = {}
        for index, (attribute, column) in enumerate(zip(table.schema.attributes, values, strict=True)):
            known = ~np.isnan(column)
            rows = column[known], classes[known], weights[known]
            if not known.any() or np.ptp(column[known]) == 0:
                continue
            if attribute.is_category:
                self._log_likelihoods[index] = self._count(*rows, len(attribute.levels))
            else:
                self._gaussians[index] = self._fit_gaussians(*rows)

    def log_joint(self, values: Floats) -> Floats:
        """For each row and class, the log of the prior times the likelihood."""
        total = np.tile(self._log_priors, (values.shape[1], 1))
        for index, log_likelihoods in self._log_likelihoods.items():
            known = ~np.isnan(values[index])
            total[known] += log_likelihoods[values[index, known].astype(np.int64)]
        for index, (means, variances) in self._gaussians.items():
            known = ~np.isnan(values[index])
            distances = (values[index, known, None] - means) ** 2 / variances
            total[known] -= (np.log(2 * np.pi * variances) + distances) / 2
        return total

    def predict(self, values: Floats) -> Floats:
        return np.asarray(self.log_joint(values).argmax(axis=1), np.float64)

    def _by_class(self, classes: Integers, amounts: Floats) -> Floats:
        return np.asarray(np.bincount(classes, amounts, self._n_classes), np.float64)

    def _count(self, column: Floats, classes: Integers, weights: Floats, n_levels: int) -> Floats:
        cells = column.astype(np.int64) * self._n_classes + classes
        counts = 1 + np.bincount(cells, weights, n_levels * self._n_classes).reshape(n_levels, -1)
        return np.asarray(np.log(counts / counts.sum(axis=0)))

    def _fit_gaussians(self, column: Floats, classes: Integers, weights: Floats) -> tuple[Floats, Floats]:
        """Each class's mean and variance. A class with no known value gets those of all rows."""
        mean = np.average(column, weights=weights)
        variance = np.average((column - mean) ** 2, weights=weights)
        sizes = self._by_class(classes, weights)

        def averaged(amounts: Floats, otherwise: float) -> Floats:
            sums = self._by_class(classes, weights * amounts)
            return np.asarray(np.divide(sums, sizes, out=np.full(len(sizes), otherwise), where=sizes > 0))

        means = averaged(column, float(mean))
        return means, averaged((column - means[classes]) ** 2, float(variance)) + _ADDED_VARIANCE * variance
