"""The methods that scikit-learn's trees have, compared with scikit-learn's own."""

import numpy as np
import pytest
from scipy.sparse import csr_matrix
from sklearn import ensemble, tree
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import treetutor
from treetutor import CARTClassifier, CARTRegressor, ID3Classifier, TableError, load_table


def numbers(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(80, 3)).astype(np.float32).astype(float)
    return X, X[:, 0] + X[:, 1] ** 2 + rng.normal(size=80)


@pytest.mark.parametrize("seed", range(3))
def test_a_tree_has_scikit_learns_shape_paths_and_pruning_path(seed):
    X, y = numbers(seed)
    ours, theirs = (
        kind(min_samples_leaf=6).fit(X, y) for kind in (CARTRegressor, tree.DecisionTreeRegressor)
    )
    assert (ours.get_depth(), ours.get_n_leaves()) == (theirs.get_depth(), theirs.get_n_leaves())
    assert len(set(zip(ours.apply(X), theirs.apply(X), strict=True))) == ours.get_n_leaves()
    mine, other = ours.decision_path(X).toarray(), theirs.decision_path(X).toarray()
    assert sorted(mine.T.tolist()) == sorted(other.T.tolist())
    assert mine[range(80), ours.apply(X)].all()
    path, expected = (model.cost_complexity_pruning_path(X, y) for model in (ours, theirs))
    assert path.ccp_alphas == pytest.approx(expected.ccp_alphas)
    assert path.impurities == pytest.approx(expected.impurities)
    sizes = [CARTRegressor(min_samples_leaf=6, ccp_alpha=a).fit(X, y).get_n_leaves() for a in path.ccp_alphas]
    assert sizes == sorted(set(sizes), reverse=True)


def test_a_divided_row_passes_every_branch_and_ends_where_most_of_it_does():
    X, y = [["a"], ["b"], ["b"]], ["yes", "no", "no"]
    model = ID3Classifier().fit(X, y)
    assert model.decision_path([[None], ["a"]]).toarray().tolist() == [[1, 1, 1], [1, 1, 0]]
    assert model.apply([[None], ["a"]]).tolist() == [2, 1]


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("name", ["AdaBoostClassifier", "GradientBoostingClassifier"])
def test_boosting_has_scikit_learns_decision_function(name, n_classes):
    X, target = numbers(4)
    X, y = X[:, :1], np.array(["no", "yes", "zero"])[np.digitize(target, [0.5, 2][: n_classes - 1])]
    depth = {"max_depth": 1} if name.startswith("Gradient") else {}
    ours, theirs = (
        getattr(module, name)(n_estimators=4, **depth).fit(X, y) for module in (treetutor, ensemble)
    )
    assert ours.n_classes_ == n_classes
    mine, other = ours.decision_function(X), theirs.decision_function(X)
    if n_classes > 2:  # a softmax does not change if every score moves alike
        mine, other = mine - mine[:, :1], other - other[:, :1]
    assert mine == pytest.approx(other)
    assert not depth or ours.apply(X).shape == theirs.apply(X).shape


def test_a_forest_gives_each_trees_leaves_and_paths():
    X, y = numbers(5)
    forest = treetutor.RandomForestClassifier(n_estimators=3).fit(X, y > 1)
    paths, starts = forest.decision_path(X)
    assert paths.toarray()[np.arange(80)[:, None], forest.apply(X) + starts[:-1]].all()
    assert not hasattr(forest, "decision_function")


def test_one_hot_encoded_rows_are_learned_and_a_huge_sparse_matrix_is_refused():
    table = load_table("playtennis")
    assert make_pipeline(OneHotEncoder(), CARTClassifier()).fit(table.X, table.y).score(table.X, table.y) == 1
    with pytest.raises(ValueError, match="made dense"):
        CARTClassifier().fit(csr_matrix((10**5, 10**5)), np.zeros(10**5))


def test_built_in_tables_load_from_any_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert load_table("playtennis").y.value_counts().to_dict() == {"Yes": 9, "No": 5}
    assert load_table("playtennis", "Wind").y.name == "Wind"
    with pytest.raises(TableError, match="Choose from playtennis"):
        load_table("../tennis")
