"""Files that earlier releases wrote. They are never made again: later code must open them as they are."""

import json
from pathlib import Path

import pytest

import treetutor
from treetutor.export.formats import export
from treetutor.export.model_file import open_any_model
from treetutor.growing.moves import Move
from treetutor_app.state.sources import builtin

VERSION_1 = Path(__file__).parent / "version_1"
MODELS = sorted(path.name for path in VERSION_1.glob("*.json") if not path.stem.endswith("work"))
# The probability of "yes" on the weather table's first five days, as the release that saved each gave it.
AS_RELEASED = {
    "c50-rules": [0, 0, 1, 1, 1],
    "c50-boosted": [0, 0, 1, 1, 1],
    "c50-costs": [0.643] * 5,
    "forest": [0.167, 0, 1, 1, 1],
    "adaboost": [0.476, 0.476, 0.669, 0.476, 0.807],
}


def holds(whole, part):
    """A later release may add keys."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


@pytest.mark.parametrize("name", MODELS)
def test_saving_it_again_loses_nothing(name):
    path = VERSION_1 / name
    saved_again = json.loads(export(open_any_model(path), "json"))
    assert holds(saved_again, json.loads(path.read_bytes()) | {"version": saved_again["version"]})


@pytest.mark.parametrize("name", AS_RELEASED)
def test_it_predicts_as_it_did(name):
    model, days = treetutor.load_model(VERSION_1 / f"{name}.json"), builtin("weather-numeric").read().X[:5]
    assert model.predict_proba(days)[:, 1] == pytest.approx(AS_RELEASED[name], abs=5e-4)


def test_a_hand_built_tree_keeps_every_kind_of_move():
    model = treetutor.load_model(VERSION_1 / "hand-built.json")
    assert model.model_.settings.moves == (
        Move("split", (), "outlook", groups=(("overcast",), ("sunny", "rainy"))),
        Move("split", ("sunny",), "humidity", 82.5, strict=True),
        Move("leaf", ("sunny", "low")),
        Move("finish"),
    )
    # Of the five days that are not overcast and have a humidity under 82.5, four are played.
    assert model.predict_proba(builtin("weather-numeric").read().X[4:5])[0, 1] == pytest.approx(4 / 5)
