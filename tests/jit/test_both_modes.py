"""Every kernel gives the same results in every tier. A new kernel needs a job that reaches it."""

import json
import pkgutil
from functools import cache, partial
from importlib import import_module
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest

import treetutor as tt
from ensembles.tables import mixed, mixed_frame
from treetutor.data.encoded import encode
from treetutor.growing.grower import grow
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings
from treetutor.jit.compiling import HotFunction, Kernel
from treetutor.jit.marks import reached_from
from treetutor.pruning.curves import step_curve
from treetutor.pruning.learning import learn
from treetutor.pruning.pessimistic.recounting import recounted
from treetutor.pruning.settings import Pruning
from treetutor.tree.editing import draft_of
from treetutor_app.server.warm_up import compile_kernels

MODES = ("interpreted", "hot", "compiled")


def fitting(estimator, n_classes):
    X, y = mixed_frame(n_classes, n_rows=70)
    estimator.fit(X, y)
    predict = estimator.predict_proba if n_classes else estimator.predict
    return json.loads(estimator.export("json")), predict(X), predict(X.dropna())


def replaying():
    table = mixed(3, n_rows=70)
    learned = learn(table, Settings("c50"))
    replay = Replay(learned.table, learned.settings, learned.grown)
    reached = learned.tree.reached_nodes(table.values)
    return replay.examine(1), replay.cut_gains(0, 0), replay.merges(0, 2), reached


def replaying_newton_boosting():
    models = [tt.NewtonBoostingClassifier(n_estimators=1, tree_method=method) for method in ("hist", "exact")]
    workings = [model.fit(*mixed_frame(2, n_rows=70)).explain() for model in models]
    return [working.cut_gains(0, default_branch) for working in workings for default_branch in (0, 1)]


def following_pruning():
    learned = learn(mixed(3, n_rows=70), Settings("cart"), Pruning("reduced_error"))
    return step_curve(learned), recounted(draft_of(learned.tree), learned.table, learned.settings)


def growing_on_many_rows():
    """Histograms by subtraction, rare categories, and a frontier of repeated rows that must be repacked."""
    rows = np.arange(1100)
    X = pd.DataFrame({"x": rows % 300 * 1.0, "code": pd.Categorical(rows)})
    table = encode(X, pd.Series(np.sin(rows % 300 / 20)))
    binned = grow(
        table,
        Settings("cart", cuts="binned", max_depth=2, surrogates=False, min_category_rows=(("code", 5),)),
    )
    repeated = tt.CARTRegressor(max_leaf_nodes=200).fit(
        X[["x"]][:300], rows[:300], sample_weight=rows[:300] % 3 + 1
    )
    return binned.to_dict(), json.loads(repeated.export("json"))


def counting_few_values():
    """A counted column, a sorted one, and many branches, on a sample of the rows."""
    rows = np.arange(2100)
    X = pd.DataFrame({"few": rows % 5 * 1.0, "many": rows * 1.0, "kind": pd.Categorical(rows % 7)})
    y = (rows % 5 > 2) + 2 * (rows % 7 < 2)
    model = tt.ID3Classifier(max_depth=3).fit(X, y, sample_weight=rows % 11 > 0)
    return json.loads(model.export("json"))


JOBS = {
    "replay": replaying,
    "Newton replay": replaying_newton_boosting,
    "pruning steps": following_pruning,
    "many rows": growing_on_many_rows,
    "few values": counting_few_values,
} | {
    f"{estimator!r}, {n_classes} classes": partial(fitting, estimator, n_classes)
    for estimator, n_classes in [
        (tt.ID3Classifier(early_stopping=True), 3),
        (tt.C45Classifier(), 3),
        (tt.C50Classifier(trials=3), 3),
        (tt.C50Classifier(rules=True), 2),
        (tt.CARTClassifier(cp=0.02), 3),
        (tt.CARTRegressor(ccp_alpha=0.02, max_leaf_nodes=12), 0),
        (tt.ExtraTreesClassifier(n_estimators=2), 3),
        (tt.AdaBoostRegressor(n_estimators=3), 0),
        (tt.GradientBoostingClassifier(n_estimators=2), 2),
        (tt.GradientBoostingRegressor(n_estimators=2, loss="huber", subsample=0.8), 0),
        (tt.NewtonBoostingClassifier(n_estimators=2), 2),
        (tt.NewtonBoostingRegressor(n_estimators=2, tree_method="exact", gamma=1, max_depth=3), 0),
    ]
}


@cache
def run(job, mode):
    """The job's result with every kernel in this mode, and the kernels that ran."""
    kernels = set()

    def call(kernel, *arguments):
        kernels.add(kernel)
        is_compiled = mode == "compiled" or (mode == "hot" and isinstance(kernel, HotFunction))
        return (kernel.compiled() if is_compiled else kernel.interpreted)(*arguments)

    with patch.object(Kernel, "sized_for", lambda kernel, cells: partial(call, kernel)):
        return job(), kernels


def every_kernel():
    modules = [import_module(found.name) for found in pkgutil.walk_packages(tt.__path__, "treetutor.")]
    return {value for module in modules for value in vars(module).values() if isinstance(value, Kernel)}


def flattened(result):
    """The numbers and texts in a result, in order."""
    if isinstance(result, np.ndarray):
        return flattened(result.tolist())
    if isinstance(result, dict) or hasattr(result, "__dataclass_fields__"):
        return flattened([*getattr(result, "__dict__", result).items()])
    return (
        [part for each in result for part in flattened(each)]
        if isinstance(result, list | tuple)
        else [result]
    )


@pytest.mark.parametrize("mode", MODES[1:])
@pytest.mark.parametrize("name", JOBS)
def test_every_mode_gives_the_same_result(name, mode):
    compiled, interpreted = (flattened(run(JOBS[name], each)[0]) for each in (mode, "interpreted"))
    # Compiled code may add in another order.
    assert interpreted == [
        pytest.approx(value, rel=1e-9, nan_ok=True) if isinstance(value, float) else value
        for value in compiled
    ]


@pytest.mark.parametrize("modes", [MODES[:1], MODES[1:]])
def test_the_jobs_run_every_kernel(modes):
    ran = {kernel.name for job in JOBS.values() for mode in modes for kernel in run(job, mode)[1]}
    assert ran == {kernel.name for kernel in every_kernel()}


@pytest.mark.slow
def test_warming_up_leaves_no_kernel_for_a_visitor_to_wait_for():
    ran = run(compile_kernels, "compiled")[1]
    compiled = {function for kernel in ran for function in reached_from(kernel.interpreted)}
    assert not [kernel.name for kernel in every_kernel() if kernel.interpreted not in compiled]
