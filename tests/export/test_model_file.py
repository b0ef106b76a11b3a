"""A saved model opens as it was, and a damaged one never opens."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from export.samples import grown, play_tennis, random_table, shaped_tree, zigzag
from treetutor.data.encoded import encode, encode_rows
from treetutor.data.reader import read_like, read_table
from treetutor.export.formats import export
from treetutor.export.model import Model
from treetutor.export.model_file import model_json, open_any_model
from treetutor.export.predictions import predictions_for
from treetutor.export.saved import document as saved
from treetutor.export.saved.document import SavedFileError
from treetutor.growing.settings import Settings
from treetutor.pruning.learning import learn
from treetutor.pruning.settings import Pruning
from treetutor.tree.arrays import MissingPolicy

VERSION_1 = Path(__file__).parent / "version_1"
LEARNERS = [
    (Settings("id3", tie_order=("flag",)), Pruning()),
    (Settings("c45"), Pruning()),
    (Settings("cart", max_leaf_nodes=np.int64(9)), Pruning()),
    (Settings("cart"), Pruning(cp=0.02)),
]


def reopened(model):
    return open_any_model(model_json(model).encode())


def weather_document():
    return json.loads((VERSION_1 / "weather.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize(("settings", "pruning"), LEARNERS)
@pytest.mark.parametrize("seed", range(4))
def test_a_model_opens_with_every_field_as_it_was(settings, pruning, seed):
    X, y = random_table(seed, 50, missing=0.15 * (seed % 2), regression=seed > 1)
    model = Model.of(learn(encode(X, y), settings, pruning))
    before, after = model.tree, reopened(model)
    assert (after.settings, after.pruning, after.tree.schema) == (model.settings, pruning, before.schema)
    np.testing.assert_array_equal(after.tree.arrays.tallies, before.arrays.tallies)
    # Where a test lies in the arrays is no part of the tree.
    for field in set(before.nodes.dtype.names) - {"first_test"}:
        np.testing.assert_array_equal(after.tree.nodes[field], before.nodes[field], field)
    for node in range(before.n_nodes):
        for field in set(before.arrays.tests.dtype.names) - {"first_level"}:
            np.testing.assert_array_equal(after.tree.tests(node)[field], before.tests(node)[field], field)
    values = encode_rows(before.schema, random_table(seed + 7, missing=0.3, unseen=True)[0])
    np.testing.assert_array_equal(after.tree.predict_outputs(values), before.predict_outputs(values))


def test_a_very_deep_model_opens():
    assert (
        reopened(Model(shaped_tree(2_400, zigzag, MissingPolicy.SURROGATES), Settings())).tree.depth == 2_400
    )


def test_the_version_1_classifier_still_opens():
    """J48's tree for the weather table: Witten and Frank, Data Mining."""
    model = open_any_model(VERSION_1 / "weather.json")
    rows = b"outlook,temperature,humidity,windy\nSUNNY,70,75,TRUE\nsunny,70,76,TRUE\n?,70,90,FALSE\n"
    predictions = predictions_for(model.tree, read_like(rows, model.columns_to_read, "play"))
    assert predictions["predicted play"].tolist() == ["yes", "no", "yes"]
    assert predictions["probability of yes"].tolist() == pytest.approx([1, 0, 9 / 14])


def test_the_version_1_regressor_still_opens():
    """Rent is 10 before March and 30 after; a small size stands in for an early day."""
    tree = open_any_model(VERSION_1 / "rent.json").tree
    rows = pd.DataFrame({"날짜": pd.to_datetime(["2024-01-15", None, None]), "size": [90, 20, 90]})
    assert predictions_for(tree, rows)["predicted rent"].tolist() == [10, 10, 30]


def test_a_second_file_is_read_as_the_training_file_was():
    table = read_table(b"day;price;sold\n13/01/2024;1,5;yes\n14/01/2024;2,25;yes\n15/03/2024;1,5;no\n")
    model = reopened(Model.of(learn(encode(table.X, table.y), Settings()), table))
    frame = read_like(b"price;day\n1,250;02/03/2024\n", model.columns_to_read, "sold")
    assert frame.iloc[0].tolist() == [1.25, pd.Timestamp("2024-03-02")]


def places_in(value, path=()):
    if isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*path, key)
            yield from places_in(part, (*path, key))


def with_change(document, path, value):
    changed = part = json.loads(json.dumps(document))
    for key in path[:-1]:
        part = part[key]
    if value is ...:
        del part[path[-1]]
    else:
        part[path[-1]] = value
    return json.dumps(changed).encode()


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("version",), 3, "version 3.*Upgrade"),
        (("format",), "treetutor-work", "It is a work file"),
        (("kind",), "forest", "kind"),
        (("settings", "max_depth"), -1, "max_depth"),
        (("target", "classes", 0), "yes", "twice"),
        (("columns", 0, "kind"), "date", "column records"),
        (("target", "labels"), [1], "labels"),
        (("target", "labels"), [["date", "today"], ["date", "2024-01-01"]], "labels"),
        (("target", "labels"), [["date", "2024-01-01"], 1], "labels"),
        (("target", "labels"), [["program", "1"], {}], "labels"),
        (("tree", "nodes"), [], "at least 1"),
        (("tree", "gaps"), "surrogates", "two children"),
        (("tree", "nodes", 1, "children"), [0, 1], "come after"),
        (("tree", "nodes", 1, "children"), [8, 9], "come after"),
        (("tree", "nodes", 3, "children"), [4, 5], "shares a child"),
        (("tree", "nodes", 1, "tests"), [], "both tests and children"),
        (("tree", "nodes", 1, "tests", 0, "attribute"), "rain", "unknown attribute"),
        (("tree", "nodes", 1, "tests", 0, "threshold"), float("nan"), "finite"),
        (("tree", "nodes", 1, "tests", 0, "low_branch"), 2, "low_branch"),
        (("tree", "nodes", 0, "tests", 0, "branches", 0), ["foggy"], "unknown value"),
        (("tree", "nodes", 0, "tests", 0, "branches", 2), ..., "values for each child"),
        (("tree", "nodes", 2, "counts"), [4], "count for each class"),
        (("tree", "nodes", 2, "counts"), [4, 4], "add up"),
        (("tree", "nodes", 0, "weight"), 0, "no rows"),
    ],
)
def test_damage_is_named(path, value, message):
    with pytest.raises(SavedFileError, match=message):
        open_any_model(with_change(weather_document(), path, value))


@pytest.mark.parametrize("name", ["weather.json", "rent.json"])
@pytest.mark.slow
def test_any_single_change_is_refused_or_leaves_a_sound_model(name):
    document = json.loads((VERSION_1 / name).read_text(encoding="utf-8"))
    values = [..., None, -1, 0, 3, 2**40, 1e308, "number", "date", [], {}, True]
    rng, n_refused = np.random.default_rng(0), 0
    for path in places_in(document):
        for choice in rng.choice(len(values), 4, replace=False):
            try:
                model = open_any_model(with_change(document, path, values[choice]))
            except SavedFileError:
                n_refused += 1
                continue
            cells = [[np.nan, max(len(each.levels) - 1, 0)] for each in model.tree.schema.attributes]
            assert np.isfinite(model.tree.predict_outputs(np.array(cells))).all()
            assert all(export(model, format_name) for format_name in ("text", "sql", "json"))
    assert n_refused > 200


@pytest.mark.parametrize(
    "content", [b"", b"[]", b"a,b\n1,2", b"\x80\x04pickle", b"[" * 100_000, b'{"format": "t'], ids=range(6)
)
def test_other_files_are_refused_plainly(content):
    with pytest.raises(SavedFileError, match="not a TreeTutor model"):
        open_any_model(content)


def test_absent_and_oversized_files_are_refused(monkeypatch, tmp_path):
    with pytest.raises(SavedFileError, match="Cannot open"):
        open_any_model(tmp_path / "absent.json")
    monkeypatch.setattr(saved, "MAX_SAVED_BYTES", 100)
    with pytest.raises(SavedFileError, match="limit"):
        open_any_model(VERSION_1 / "weather.json")


def test_a_model_that_could_not_be_opened_is_not_saved():
    other_table = read_table(b"size,y\n1.5,a\n2.5,b\n1.5,a\n")
    with pytest.raises(ValueError, match="column records"):
        model_json(Model(grown(*play_tennis()), Settings(), columns=other_table.columns))
