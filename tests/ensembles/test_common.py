"""What holds for all five methods, on tables with categories and gaps."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from ensembles.tables import EVERY_METHOD, encoded, mixed, mixed_frame
from treetutor.ensembles.adaboost import AdaBoostR2
from treetutor.ensembles.fitting import fit_ensemble
from treetutor.ensembles.routing import end_nodes
from treetutor.ensembles.settings import AdaBoostSettings, ForestSettings, GradientSettings
from treetutor.explain.growing.full_working import working_text
from treetutor.explain.working import work_out
from treetutor.growing.grower import grow

every_method = pytest.mark.parametrize("settings", EVERY_METHOD.values(), ids=EVERY_METHOD)
every_task = pytest.mark.parametrize("n_classes", [0, 2, 3])


@every_method
@every_task
def test_a_member_is_replayed_as_it_was_grown(settings, n_classes):
    ensemble = fit_ensemble(mixed(n_classes), settings)
    replay = ensemble.replay(len(ensemble.trees) - 1)
    tree = replay.tree
    assert grow(replay.table, replay.settings).to_dict() == tree.to_dict()
    for node in np.flatnonzero(tree.nodes["n_children"])[:8].tolist():
        working = work_out(replay, node)
        winner, split = working.winner, working.split(working.winner.index)
        assert working.uses_winner
        # Compiled, extra-trees add their rows up in another order.
        assert winner.gain == pytest.approx(tree.nodes["gain"][node], rel=1e-12, abs=1e-15)
        share_known = split.known.weight / working.totals.weight
        assert winner.gain == pytest.approx(share_known * (split.known.impurity - split.weighted_impurity))
        if not winner.attribute.is_category:
            cuts, gains = working.cut_gains(winner.index)
            assert (len(cuts), gains.max()) == (winner.n_tried, pytest.approx(winner.gain))
            assert winner.threshold in cuts
        assert winner.attribute.name in working_text(working)


@every_method
@every_task
def test_stages_and_contributions_agree_with_predictions(settings, n_classes):
    ensemble, fresh = fit_ensemble(mixed(n_classes), settings), mixed(n_classes, seed=1, n_rows=300)
    errors = ensemble.staged_errors(fresh)
    for upto, outputs in enumerate(ensemble.staged_outputs(fresh.values), 1):
        assert np.array_equal(outputs, ensemble.predict_outputs(fresh.values, upto))
        misses = ensemble.decide(outputs) - fresh.targets
        assert errors[upto - 1] == pytest.approx(np.mean(misses != 0 if n_classes else misses**2))
    if n_classes:
        assert outputs.sum(axis=1) == pytest.approx(1)
    for tree in ensemble.trees:
        assert np.array_equal(end_nodes(tree, fresh.values), tree.reached_nodes(fresh.values).nodes)
    if not isinstance(ensemble, AdaBoostR2):
        totals = ensemble.starting_totals(1) + sum(
            part.added for part in ensemble.contributions(fresh.values, 7)
        )
        assert ensemble.outputs_from(totals, ensemble.n_rounds)[0] == pytest.approx(outputs[7])


@every_method
@every_task
def test_rows_of_weight_zero_have_no_say(settings, n_classes):
    X, y = mixed_frame(n_classes, n_rows=600)
    kept, table = np.arange(600) % 4 > 0, encoded(X, y)
    with_zeros = fit_ensemble(table.keeping(kept), settings)
    without = fit_ensemble(encoded(X[kept], y[kept]), settings)
    assert with_zeros.predict_outputs(table.values) == pytest.approx(without.predict_outputs(table.values))


@every_method
def test_the_seed_alone_decides(settings):
    table = mixed(0)
    one, two, other = (
        fit_ensemble(table, replace(settings, random_state=seed), n_jobs=n_jobs).predict(table.values)
        for seed, n_jobs in [(3, 1), (3, 2), (4, 2)]
    )
    assert np.array_equal(one, two)
    assert not np.array_equal(one, other)


@every_method
def test_progress_may_abandon_a_fit(settings):
    heard = []

    def listen(done, total):
        heard.append((done, total))
        if done == 2:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        fit_ensemble(mixed(2), settings, n_jobs=2, progress=listen)
    assert heard == [(1, 5), (2, 5)]


@every_method
@pytest.mark.parametrize("n_classes", [0, 3])
def test_a_single_training_row_is_predicted_everywhere(settings, n_classes):
    table = mixed(n_classes)
    ensemble = fit_ensemble(table.keeping(np.arange(table.n_rows) == 5), settings)
    assert ensemble.predict(table.values) == pytest.approx(table.targets[5])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (lambda: ForestSettings(n_estimators=0), "n_estimators must be a whole number of at least 1"),
        (lambda: ForestSettings(method="jungle"), "method must be one of"),
        (lambda: ForestSettings(max_samples=500, bootstrap=False), "without replacement"),
        (lambda: ForestSettings(criterion="variance"), "does not fit"),
        (lambda: AdaBoostSettings(learning_rate=0), "learning_rate must be above 0"),
        (lambda: AdaBoostSettings(max_depth=-1), "max_depth must be"),
        (lambda: GradientSettings(subsample=1.5), "subsample must be above 0 and at most 1"),
        (lambda: GradientSettings(loss="huber"), "needs log_loss"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        fit_ensemble(mixed(2), settings())


@every_method
def test_a_round_or_rows_that_do_not_exist_are_refused(settings):
    table = mixed(0)
    ensemble = fit_ensemble(table, settings)
    with pytest.raises(ValueError, match="There is no tree 5"):
        ensemble.replay(5)
    with pytest.raises(ValueError, match="upto must be"):
        ensemble.predict(table.values, upto=6)
    with pytest.raises(ValueError, match="Expected 4 attributes"):
        ensemble.predict(table.values[:2])


@pytest.mark.slow
def test_textbook_tables_need_no_slow_library():
    script = """
import sys, time

# With the clock stopped, the size of the work decides what is compiled, and not the machine's speed.
time.thread_time = lambda: 0.0

from treetutor.data.encoded import encode
from treetutor.ensembles import diversity, importance, out_of_bag, settings
from treetutor.ensembles.fitting import fit_ensemble
from treetutor_app.state.catalogue import load_builtin

for slug, chosen in [
    ("playtennis", settings.ForestSettings()),
    ("ten-points", settings.AdaBoostSettings()),
    ("rent", settings.GradientSettings()),
]:
    table = encode(load_builtin(slug).X, load_builtin(slug).y)
    fit_ensemble(table, chosen).staged_errors(table)
print(sorted({"numba", "scipy", "sklearn"} & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"
