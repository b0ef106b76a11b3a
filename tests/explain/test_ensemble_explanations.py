import numpy as np
import pytest

from pruning.tables import builtin
from treetutor.ensembles.fitting import fit_ensemble
from treetutor.ensembles.forest import fit_forest
from treetutor.ensembles.importance import impurity_importance, permutation_importance
from treetutor.ensembles.settings import AdaBoostSettings, ForestSettings, GradientSettings
from treetutor.explain.ensembles.regions import EnsembleRegions
from treetutor.explain.forest.experiments import with_noise_columns
from treetutor_app.state.catalogue import load_builtin


def test_impurity_likes_many_valued_noise_and_shuffling_does_not():
    forest = fit_forest(with_noise_columns(builtin("titanic"), 0), ForestSettings(n_estimators=20))
    shares, rises = impurity_importance(forest), permutation_importance(forest).rises
    assert shares.argmax() == len(shares) - 2
    assert abs(rises[-2]) < rises.max() / 10


@pytest.mark.parametrize(
    "chosen",
    [ForestSettings(n_estimators=6), AdaBoostSettings(n_estimators=6), GradientSettings(n_estimators=6)],
)
def test_a_cell_of_the_regions_is_the_prediction_for_a_typical_row(chosen):
    frame, table = load_builtin("iris").X, builtin("iris")
    ensemble = fit_ensemble(table, chosen)
    slices = EnsembleRegions(ensemble, (0, 2))
    rows = table.values.copy()
    rows[0] += 0.001
    rows[2] += 0.001
    for index in (1, 3):
        rows[index] = sorted(frame.iloc[:, index])[74]
    for n_rounds in (2, 5, 3):
        regions = slices.after(n_rounds)
        across, up = (
            np.searchsorted(edges, rows[i]) - 1 for edges, i in zip(regions.edges, (0, 2), strict=True)
        )
        assert regions.outputs[up, across] == pytest.approx(ensemble.predict_outputs(rows, n_rounds))
    assert f"{frame.columns[3]} = 1.3" in slices.held().text
