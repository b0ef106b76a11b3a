import re
from itertools import product
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from pruning.tables import builtin
from treetutor.data.encoded import encode
from treetutor.ensembles.adaboost import fit_adaboost
from treetutor.ensembles.gradient_boosting import fit_gradient_boosting
from treetutor.ensembles.settings import AdaBoostSettings, GradientSettings
from treetutor.explain.adaboost.rounds import AdaBoostRun
from treetutor.explain.ensembles.regions import EnsembleRegions
from treetutor.explain.gradient.rounds import GradientRun
from treetutor.player.adaboost.story import AdaBoostStory
from treetutor.player.ensembles.members import MemberStory
from treetutor.player.gradient.story import GradientStory
from treetutor.player.story import Position

AWKWARD = {
    "one row of each class": ({"x": [1, 2]}, ["a", "b"]),
    "one class": ({"x": [1, 2, 3]}, ["a", "a", "a"]),
    "one number": ({"x": [1, 2, 3]}, [0.1, 0.1, 0.1]),
    "nothing to split on": ({"x": [5, 5, 5], "z": ["u", "u", "u"]}, ["a", "b", "a"]),
    "gaps": ({"x": [1, 2, 3, 4, None], "z": [None] * 4 + [1.0]}, [0.0, 2, 10, 12, 1]),
    "a class for each row": ({"x": range(12)}, list("abcdefghijkl")),
    "markup": ({"<b>": ["$x$", "&", "&", "[x](y)"]}, ["<i>", "<i>", "&", "{}"]),
    "dates": ({"day": pd.date_range("2020-01-01", periods=5)}, [1e12, -3e12, 2e12, 5e12, 0]),
}


def adaboost_story(table, **settings):
    model = fit_adaboost(table, AdaBoostSettings(**settings))
    return AdaBoostStory("", AdaBoostRun(model, model.staged_errors(table)), regions_of(model))


def gradient_story(table, **settings):
    model = fit_gradient_boosting(table, GradientSettings(**settings))
    return GradientStory("", GradientRun(model), regions_of(model))


def regions_of(model):
    return EnsembleRegions(model, (0, 1)[: len(model.schema.attributes)])


def shown_at(story, phase, chapter):
    """The layers that can be seen, as one element."""
    layers = story.chapter(chapter).layers
    seen = [one.svg for one in layers if one.first <= phase and (one.last is None or phase <= one.last)]
    return ElementTree.fromstring(f"<g>{''.join(seen)}</g>")


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("make", [adaboost_story, gradient_story])
def test_every_step_of_an_awkward_table_is_drawn_and_worded(make, name):
    X, y = AWKWARD[name]
    wide = make(encode(pd.DataFrame(X), pd.Series(y)), n_estimators=2, learning_rate=1)
    for story, step in product((wide, wide.on_phone), range(0, len(wide), 12)):
        chunk = story.chunk(Position(step))
        assert step in chunk.frames
        written = [frame.caption + frame.panel for frame in chunk.frames.values()]
        for markup in (*written, *(picture.svg for picture in chunk.pictures)):
            ElementTree.fromstring(f"<div>{markup.replace('<wbr>', '')}</div>")
            assert not re.search(r"(?<![a-zA-Z])(nan|inf)(?![a-z])|np\.", re.sub('base64,[^"]+', "", markup))


def test_a_markers_area_is_in_proportion_to_its_weight():
    story = adaboost_story(builtin("ten-points"), n_estimators=3, half=True, criterion="error")
    weighted = shown_at(story, 0, chapter=1).find("g[@opacity='0.9']")
    radii = sorted(
        float(radius) for path in weighted for radius in re.findall(r"m-([\d.]+) 0a", path.get("d"))
    )
    assert np.square(radii) / radii[0] ** 2 == pytest.approx([1, 1, 1, *[(1 / 6) / (1 / 14)] * 3], rel=0.03)


def test_a_gradient_trees_leaves_show_what_is_added():
    # p is 3/5 for every row, so the leaves get 0.4/0.24 and −0.6/0.24, and a tenth of that is added.
    table = encode(pd.DataFrame({"x": range(5)}), pd.Series(["yes"] * 3 + ["no"] * 2))
    story = gradient_story(table, n_estimators=1)
    assert {"γ₁ = +1.6667", "γ₂ = −2.5"} <= set(shown_at(story, 2, chapter=1).itertext())
    assert {"adds +0.1667", "adds −0.25"} <= set(shown_at(story, 3, chapter=1).itertext())
    opened = MemberStory("", story.run.model, 0).chunk(Position(0)).pictures[0].svg
    assert ">adds +0.1667<" in opened
    assert ">adds −0.25<" in opened


def test_a_phone_gets_the_same_steps_drawn_within_its_own_canvas():
    story = adaboost_story(builtin("boosting-toy"))
    wide, narrow = (one.chunk(Position(0)) for one in (story, story.on_phone))
    assert story.key != story.on_phone.key
    assert [frame.caption for frame in wide.frames.values()] == [
        one.caption for one in narrow.frames.values()
    ]
    for chunk, width in ((wide, 620), (narrow, 400)):
        rights = re.findall(r'<image x="([\d.]+)" y="[\d.]+" width="([\d.]+)"', chunk.pictures[0].svg)
        assert width - 10 < max(float(left) + float(across) for left, across in rights) <= width
