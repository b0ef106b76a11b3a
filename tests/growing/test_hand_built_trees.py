"""Trees built by hand, against the grower's own, a book's figures and naive counts."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from random_tables import random_table
from treetutor.data.encoded import encode
from treetutor.explain.growing.captions import decision_caption, phase_caption
from treetutor.explain.growing.full_working import full_working
from treetutor.explain.growing.phases import GrowthSteps
from treetutor.explain.pruning.sections import method_description
from treetutor.explain.working import Working
from treetutor.export.formats import FORMATS, export
from treetutor.export.model import Model
from treetutor.export.model_file import model_json, open_any_model
from treetutor.growing.by_hand.partial_tree import build
from treetutor.growing.grower import grow
from treetutor.growing.moves import Move, node_at, place_of
from treetutor.growing.settings import Settings
from treetutor.player.by_hand import drafts
from treetutor.pruning.learning import learn
from treetutor.pruning.scores import cross_validate
from treetutor.pruning.settings import Pruning
from treetutor_app.state.sources import builtin

CASES = [
    (Settings("id3"), False),
    (Settings("id3", max_depth=3), True),
    (Settings("c45"), False),
    (Settings("c50"), False),
    (Settings("cart"), False),
    (Settings("cart", min_samples_leaf=3, class_weight="balanced"), False),
    (Settings("cart", threshold="strict"), True),
]
FINISH = Move("grow")


def table(slug):
    read = builtin(slug).read()
    return encode(read.X, read.y)


def described(tree):
    """Each node by the conditions that lead to it, whatever its number."""
    return {
        tuple(str(tree.condition_into(step)) for step in tree.path(node)[1:]): (
            tree.stop(node),
            (tree.arrays.tallies[node] + 1e-9).round(6).tolist(),
            round(tree.impurity(node) + 1e-9, 6),
            tree.tests(node)["attribute"].tolist(),
        )
        for node in range(tree.n_nodes)
    }


def at_random(encoded, settings, seed, n_moves=3):
    random, building = np.random.default_rng(seed), build(encoded, settings)
    for _ in range(n_moves):
        if leaves := building.open_leaves():
            working = Working(building.replay(), int(random.choice(leaves)))
            if usable := [index for index in range(4) if drafts.can_split(working, index)]:
                building = building.after(drafts.first_draft(working, int(random.choice(usable)), True))
    assert not building.unfit
    return building


@pytest.mark.parametrize(("settings", "regression"), CASES)
@pytest.mark.parametrize("missing", [False, True])
def test_making_the_algorithms_own_choices_gives_its_tree(settings, regression, missing):
    for seed in range(4):
        encoded = random_table(seed, regression=regression, missing=missing)
        own, building = grow(encoded, settings), build(encoded, settings)
        for _ in range(3):
            for leaf in building.open_leaves()[:1]:
                same = node_at(own, place_of(building.tree, leaf))
                if not own.is_leaf(same):
                    working = Working(building.replay(), leaf)
                    building = building.after(drafts.first_draft(working, working.winner.index, False))
                    assert "best split too" in decision_caption(Working(building.replay(), leaf)).text
                    gain = working.winner.gain + working.winner.penalty
                    assert building.tree.nodes["gain"][leaf] == pytest.approx(gain, abs=1e-6)
        finished = building.after(FINISH).tree
        assert described(finished) == described(own)
        assert finished.predict_outputs(encoded.values) == pytest.approx(own.predict_outputs(encoded.values))


@pytest.mark.parametrize(("settings", "regression"), CASES)
def test_any_hand_built_tree_is_told_truthfully_pruned_and_saved(settings, regression):
    for seed in range(3):
        encoded = random_table(seed, regression=regression, missing=seed > 0, rows=30)
        building = at_random(encoded, settings, seed)
        by_hand = np.flatnonzero(building.tree.nodes["n_children"]).tolist()
        building = building.after(FINISH) if seed % 2 else building
        replay = building.replay()
        steps = GrowthSteps(building.tree, grouped=replay.grouped)
        for node in range(building.tree.n_nodes):
            working = Working(replay, node)
            told = " ".join(phase_caption(working, phase).text for phase in steps.phases(node))
            assert ("chosen by hand" in told) == (node in by_hand)
            assert (" is the best split at " in told) == (
                node not in by_hand and not building.tree.is_leaf(node)
            )
            assert "runing" not in full_working(working, 0).text
        for method in ("default", "reduced_error", "cost_complexity"):
            learned = learn(encoded, building.settings, Pruning(method, folds=2))
            opened = open_any_model(model_json(Model.of(learned)).encode())
            assert opened.settings.moves == building.moves
            assert np.array_equal(opened.tree.predict(encoded.values), learned.tree.predict(encoded.values))


def test_a_poor_choice_is_priced_against_the_best():
    """Mitchell's gains: Outlook 0.247 and Humidity 0.152."""
    building = build(table("playtennis"), Settings(moves=(Move("split", (), "Humidity"),)))
    assert decision_caption(Working(building.replay(), 0)).text == (
        "Humidity was chosen by hand at the root. Its gain, 0.152, is 0.095 less than the 0.247 of "
        "ID3's best split, Outlook."
    )
    assert sorted(map(sorted, building.tree.arrays.tallies[1:].tolist())) == [[1, 6], [3, 4]]
    assert decision_caption(Working(building.replay(), 1)).text.endswith(
        "by hand. Splitting on Outlook has a gain of 0.700."
    )


def test_any_threshold_divides_the_rows_as_written_under_either_convention():
    encoded = table("weather-numeric")
    name = next(name for name in encoded.schema.names if name.lower() == "temperature")
    n_low = int((encoded.values[encoded.schema.index_of(name)] <= 72).sum())
    for rule, written in (("midpoint", "≤ 72"), ("strict", "< 73.5")):
        tree = build(encoded, Settings("cart", threshold=rule, moves=(Move("split", (), name, 72.0),))).tree
        assert (tree.weight(1), tree.condition_into(1).answer) == (n_low, written)


def test_moves_that_do_not_fit_are_passed_over_and_kept():
    moves = (Move("split", (), "Outlook"), Move("split", ("Sunny",), "Humidity"), FINISH)
    building = build(table("playtennis"), Settings("cart", moves=moves))
    assert (building.tree.n_nodes, building.moves) == (1, moves)
    assert building.unfit[0][1] == "The split on “Outlook” has 3 branches, but CART allows only 2."
    assert len(build(table("iris"), Settings(moves=moves)).unfit) == 2


def test_the_algorithm_finishes_within_its_limits_and_leaves_chosen_leaves_alone():
    moves = (Move("split", (), "Outlook"), Move("leaf", ("Rain",)), FINISH)
    building = build(table("playtennis"), Settings(moves=moves))
    assert (building.tree.n_leaves, building.open_leaves()) == (4, [])
    for limit in ({"max_depth": 1}, {"max_leaf_nodes": 3}):
        assert build(table("playtennis"), Settings(moves=moves, **limit)).tree.n_leaves == 3


def test_taking_a_choice_back_opens_its_node_and_no_other():
    encoded = table("playtennis")
    moves = (Move("split", (), "Outlook"), Move("split", ("Rain",), "Temperature"), FINISH)
    building = build(encoded, Settings(moves=moves))
    for at, opened in ((("Rain",), ("Rain",)), (("Sunny", "High"), ("Sunny",)), (("Rain", "Mild"),) * 2):
        after = build(encoded, Settings(moves=building.moves_without(node_at(building.tree, at))))
        assert [place_of(after.tree, leaf) for leaf in after.open_leaves()] == [opened]


def test_cross_validation_repeats_the_moves_in_each_fold():
    encoded = table("playtennis")
    folded = cross_validate(encoded, Settings(moves=(Move("split", (), "Humidity"),)), folds=14)
    humidity = encoded.values[encoded.schema.index_of("Humidity")]
    for row in range(14):
        others = encoded.targets[(humidity == humidity[row]) & (np.arange(14) != row)]
        assert folded.outputs[row, 1] == pytest.approx(others.mean())


def test_a_version_1_model_has_no_moves_and_gains_none():
    model = open_any_model(Path(__file__).parents[1] / "export" / "version_1" / "weather.json")
    assert model.settings.moves == ()
    assert open_any_model(model_json(model).encode()).settings.moves == ()


def test_pruning_by_cross_validation_says_what_it_repeats():
    settings = Settings(moves=(Move("split", (), "Humidity"), FINISH))
    for method, is_said in (("depth", True), ("cost_complexity", True), ("pessimistic", False)):
        learned = learn(table("playtennis"), settings, Pruning(method, folds=3))
        assert ("keeps the splits that you chose" in method_description(learned).text) == is_said


@pytest.mark.parametrize("name", FORMATS)
def test_it_exports_in_every_format(name):
    learned = learn(table("playtennis"), Settings(moves=(Move("split", (), "Humidity"),)))
    written = export(Model.of(learned), name)
    assert "Humidity" in written
    assert " wins " not in written


@pytest.mark.parametrize(("settings", "regression"), CASES)
def test_under_a_limit_on_leaves_its_own_choices_in_any_order_give_the_algorithms_tree(settings, regression):
    for seed in range(12):
        random = np.random.default_rng(seed)
        encoded = random_table(seed, regression=regression, missing=seed % 2 == 1, rows=60)
        limited = replace(settings, max_leaf_nodes=int(random.integers(2, 12)))
        own, building = grow(encoded, limited), build(encoded, limited)
        for _ in range(4):
            assert described(building.after(FINISH).tree) == described(own)
            if leaves := building.open_leaves():
                leaf = int(random.choice(leaves))
                move = Move("grow", place_of(building.tree, leaf))
                if not own.is_leaf(node_at(own, move.at)) and (not leaf or random.random() < 0.7):
                    working = Working(building.replay(), leaf)
                    move = drafts.first_draft(working, working.winner.index, False)
                building = building.after(move)


def splits_best_first(X, y, groups, limit):
    """A naive regression tree, grown on from these groups of rows. Returns its leaves' sizes and means."""

    def best_split(rows):
        ways = []
        for name, column in X.loc[rows].items():
            by = [column] if name.startswith("kind") else [column > cut for cut in sorted(set(column))[:-1]]
            ways += [[part.index for _, part in column.groupby(one, observed=False)] for one in by]
        return min(ways, key=lambda parts: sum(map(squares, parts)))

    def squares(rows):
        return np.var(y[rows]) * len(rows) if len(rows) else 0.0

    leaves, waiting = [], list(groups)
    while waiting:
        splits = [best_split(rows) if len(rows) >= 12 else [rows] for rows in waiting]
        gains = [
            squares(rows) - sum(map(squares, parts)) for rows, parts in zip(waiting, splits, strict=True)
        ]
        rows, parts = waiting.pop(place := int(np.argmax(gains))), splits[place]
        if parts[1:] and len(leaves) + len(waiting) + len(parts) <= limit:
            waiting += parts
        else:
            leaves.append(rows)
    return sorted((len(rows), round(y[rows].mean(), 6)) for rows in leaves if len(rows))


@pytest.mark.parametrize("seed", range(12))
def test_open_leaves_share_the_limit_best_first(seed):
    random = np.random.default_rng(seed)
    X = pd.DataFrame({name: random.integers(5, size=120).astype(float) for name in ("a", "b")})
    X["kind"], X["kind of noise"] = (pd.Categorical(random.choice(list(one), 120)) for one in ("pqrs", "xyz"))
    y = (X.a * X.b / 5 + (X.kind == "p") * X.a + random.normal(size=120)).to_numpy()
    limit, first = 2 + seed, Move("split", (), "kind of noise")
    settings = Settings("id3", max_leaf_nodes=limit, min_samples_split=12, moves=(first,))
    expected = splits_best_first(X, y, X.groupby("kind of noise", observed=False).groups.values(), limit)
    for moves in ([FINISH], [Move("grow", (value,)) for value in "zxy"]):
        tree = build(encode(X, pd.Series(y, name="y")), replace(settings, moves=(first, *moves))).tree
        leaves = [node for node in range(tree.n_nodes) if tree.is_leaf(node) and tree.weight(node)]
        assert sorted((tree.weight(one), round(tree.prediction(one), 6)) for one in leaves) == expected


def test_a_model_that_was_finished_from_left_to_right_is_built_again_as_it_was():
    saved = open_any_model(Path(__file__).parents[1] / "export" / "version_1" / "leaf-limit.json")
    building = build(table("wine"), saved.settings)
    assert described(building.tree) == described(saved.tree)
    shared = build(table("wine"), replace(saved.settings, moves=(saved.settings.moves[0], FINISH)))
    assert described(shared.tree) != described(saved.tree)
