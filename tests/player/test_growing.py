import base64
import gzip
import json
import math
import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from random_tables import random_table
from treetutor.data.encoded import encode
from treetutor.growing.grower import grow
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings
from treetutor.player.browser_files import browser_source, chunk_to_json
from treetutor.player.growing.story import GrowthStory
from treetutor.player.story import Position
from treetutor_app.state.catalogue import load_builtin


def test_a_large_tree_is_sent_as_a_window_that_holds_the_step():
    generator = np.random.default_rng(0)
    table = encode(
        pd.DataFrame(generator.normal(size=(24_000, 3))), pd.Series(generator.choice(["a", "b"], 24_000))
    )
    replay = Replay(table, Settings("cart"), grow(table, Settings("cart")))
    story = GrowthStory("large", replay, replay, one_step_a_node=False, detailed=False)
    assert replay.tree.n_nodes > 10_000
    for step in (0, 777, len(story) // 2, len(story) - 2, len(story) - 1):
        chunk = story.chunk(Position(step))
        assert step in chunk.frames
        for at, frame in chunk.frames.items():
            picture = next(picture for picture in chunk.pictures if at in picture.steps)
            assert frame.focus is None or frame.focus in picture.parents
        assert len(json.dumps(chunk_to_json(chunk))) < 2_000_000


def story_of(table, settings, one_step_a_node=False):
    if isinstance(table, str):
        table = encode((read := load_builtin(table)).X, read.y)
    replay = Replay(table, settings, grow(table, settings))
    return GrowthStory("key", replay, replay, one_step_a_node, detailed=False)


def frame_at(story, step, choice=None):
    return story.chunk(Position(step, choice)).frames[step]


def filled(html, preview, position):
    return re.sub(r"<\$(\d+)>", lambda slot: preview.slots[int(slot[1])].split("|")[position], html)


def naive_impurity(criterion, targets, weights):
    if criterion == "variance":
        return np.average((targets - np.average(targets, weights=weights)) ** 2, weights=weights)
    shares = [weights[targets == one].sum() / weights.sum() for one in set(targets)]
    return 1 - sum(p * p for p in shares) if criterion == "gini" else -sum(p * math.log2(p) for p in shares)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "settings",
    [
        Settings("cart", "gini"),
        Settings("id3", "entropy", threshold="strict"),
        Settings("c45", "entropy"),
        Settings("cart", "variance"),
    ],
)
def test_a_cut_shows_the_right_sizes_and_gain_wherever_it_is_dragged(settings, seed):
    is_regression = settings.criterion == "variance"
    table = random_table(seed, regression=is_regression, missing=seed % 2, weighted=seed > 1, rows=40)
    index = table.schema.index_of("fine")
    preview = frame_at(story_of(table, settings), 2).previews[index]
    column, targets, weights = table.values[index], table.targets, table.weights
    known, n_positions = ~np.isnan(column) & (weights > 0), len(preview.slots[0].split("|"))
    assert n_positions > 10
    for position in range(n_positions):
        caption = filled(preview.moved_caption, preview, position)
        sign, threshold, gain = re.search(r"fine (≤|&lt;) (\S+)</b>.*?<b>([\d.e−]+)", caption).groups()
        is_low = column <= float(threshold) if sign == "≤" else column < float(threshold)
        sides = [known & is_low, known & ~is_low]
        before, *after = (
            weights[rows].sum() * naive_impurity(settings.criterion, targets[rows], weights[rows])
            for rows in (known, *sides)
        )
        expected = (before - sum(after)) / weights.sum()
        assert float(gain.replace("−", "-")) == pytest.approx(expected, abs=6e-4)
        working = filled(preview.moved_working, preview, position)
        sizes = [float(size) for size in re.findall(r"<mfrac><mn>([\d.]+)", working)[-2:]]
        assert sizes == pytest.approx([weights[rows].sum() for rows in sides], abs=6e-4)


@pytest.mark.parametrize("one_step_a_node", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_every_step_of_a_random_table_has_its_panes_and_every_row_that_they_ask_for(seed, one_step_a_node):
    is_regression = seed % 4 == 3
    table = random_table(seed, regression=is_regression, missing=seed % 2, weighted=seed > 3)
    story = story_of(table, Settings(("id3", "c45", "c50", "cart")[seed % 4]), one_step_a_node)
    step = 0
    while step < len(story):
        sent = json.loads(json.dumps(chunk_to_json(story.chunk(Position(step))), allow_nan=False))
        assert not re.search(r"\b(nan|inf)\b", json.dumps(sent))
        for view in sent["views"]:
            for numbers in re.findall(r'data-rows="([^"]*)"', view["html"]):
                assert set(map(int, numbers.split())) <= set(sent["rows"][view["rows"]]["numbers"])
        while frame := sent["frames"].get(str(step)):
            preview = sent["previews"][frame["previews"]].get(str(frame["chosen"]))
            assert sent["views"][(preview or frame)["data"]]["html"]
            step += 1


def test_rows_are_grouped_as_in_mitchells_figure():
    story = story_of("playtennis", Settings())
    groups = re.findall(r'data-rows="([^"]*)"', frame_at(story, 4).data.html)
    assert [[int(row) + 1 for row in group.split()] for group in groups] == [
        [1, 2, 8, 9, 11],
        [3, 7, 12, 13],
        [4, 5, 6, 10, 14],
    ]


def test_a_row_with_a_missing_value_travels_down_every_branch():
    # Zhou, Machine Learning, 4.4.2: rows 8 and 10 lack the texture, and go in parts of 7, 5 and 3 fifteenths.
    frame = frame_at(story_of("watermelon-missing", Settings()), 4)
    assert Counter(re.findall(r'class="(traveller[^"]*)"', frame.travellers)) == {
        "traveller": 15,
        "traveller divided": 6,
    }
    assert re.findall(r"×([\d.]+)", frame.data.html) == ["0.47", "0.47", "0.33", "0.33", "0.2", "0.2"]


def test_c45_says_why_it_differs_from_the_books():
    story = story_of("weather-numeric", Settings("c45"))
    assert 'data-command="no_penalty"' in frame_at(story, 3).beneath
    humidity = frame_at(story, 8)
    assert "use 77.5, the midpoint of 70 and 85" in humidity.previews[humidity.chosen].working
    plain = frame_at(story_of("weather-numeric", Settings("id3", "gain_ratio")), 3)
    assert "data-command" not in plain.beneath + "".join(one.working for one in plain.previews.values())


def test_a_weak_candidate_is_drawn_when_it_is_clicked():
    story = story_of("wine", Settings("cart", max_depth=1))
    weakest = int(re.findall(r'data-choice="(\d+)"', frame_at(story, 2).beneath)[-1])
    assert weakest not in frame_at(story, 2).previews
    assert story.grown.tree.schema.names[weakest] in frame_at(story, 2, weakest).previews[weakest].caption


def test_users_text_is_never_markup_or_a_slot():
    name = "<$0>|<i>"
    X = pd.DataFrame({name: [1.0, 2, 3, 4, 5, 6], f"{name}!": [name, name, "b", "b", name, "b"]})
    story = story_of(encode(X, pd.Series([name, name, name, "z", "z", "z"], name=f"{name}?")), Settings())
    sent = json.dumps(chunk_to_json(story.chunk(Position(0))))
    assert "&lt;$0&gt;|&lt;i&gt;" in sent
    assert "|<i>" not in sent


@pytest.mark.slow
def test_every_step_of_breast_cancer_fits_a_saved_player():
    story, frames = story_of("breast-cancer", Settings("cart")), {}
    for step in range(len(story)):
        if step not in frames:
            frames |= (chunk := story.chunk(Position(step))).frames
    sent = json.dumps(chunk_to_json(replace(chunk, frames=frames)), separators=(",", ":"))
    assert len(base64.b64encode(gzip.compress(sent.encode()))) < 320_000


AWKWARD = {
    "one row": ({"x": [1.0]}, ["a"]),
    "a constant target": ({"x": [1.0, 2, 3]}, [5.0, 5, 5]),
    "constant and empty columns": ({"x": [2.0] * 4, "y": [np.nan] * 4, "z": [1.0, 2, 3, 4]}, list("aabb")),
    "huge and close": ({"x": [1e300, -1e300, 0, 1], "y": [1e15, 1e15 + 1, 1e15 + 2, 1e15 + 3]}, list("abab")),
    "neighbouring doubles": ({"x": [1.0, np.nextafter(1, 2)] * 40}, list("ab") * 40),
    "tiny targets": ({"x": [1e-12, 2e-12, 3e-12, 5e-12], "y": [1.0, 0, 1, 0]}, [1e-9, 3e-9, 2e-9, 9e-9]),
    "dates": ({"x": pd.date_range("2020-01-01", periods=6, freq="h"), "y": range(6)}, list("aabbab")),
    "a class for each row": (
        {"x": range(24), "y": [f"v{i}" for i in range(24)]},
        [f"c{i}" for i in range(24)],
    ),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_every_step_of_an_awkward_table_is_drawn(name):
    X, y = AWKWARD[name]
    for algorithm in ("id3", "c45", "cart"):
        story = story_of(encode(pd.DataFrame(X), pd.Series(y)), Settings(algorithm, max_depth=2))
        sent = json.dumps(chunk_to_json(story.chunk(Position(len(story) - 1))), allow_nan=False)
        assert not re.search(r"\b(nan|inf)\b", sent)


@pytest.mark.parametrize("slug", ["german-credit", "breast-cancer"])
def test_a_chunk_reaches_further_than_the_browser_looks_ahead(slug):
    story = story_of(slug, Settings("c45"))
    ahead = int(re.search(r"LOOK_AHEAD_STEPS = (\d+)", browser_source("hosts/streamlit.js"))[1])
    for step in range(ahead, 60):
        assert {step - ahead, step + ahead} <= set((chunk := story.chunk(Position(step))).frames)
        assert step % 10 or len(json.dumps(chunk_to_json(chunk))) < 2_000_000


@pytest.mark.parametrize("slug", ["iris", "wine"])
def test_the_roots_two_attributes_keep_their_axes(slug):
    story = story_of(slug, Settings("cart"))
    pairs = [
        pair
        for step in range(len(story))
        for pair in re.findall(r'data-plots="(\d+) (\d+)"', frame_at(story, step).data.html)
    ]
    across, up = pairs[0]
    assert len(set(pairs)) > 1
    assert all(x != up and y != across for x, y in pairs)


def test_the_branches_of_a_long_name_and_of_groups_can_be_told_apart():
    X = pd.DataFrame({"Faculty in which the student is enrolled": ["Art", "Law", "Maths", "Music"] * 20})
    split = frame_at(story_of(encode(X, pd.Series(list("aabb") * 20)), Settings("cart")), 4)
    assert sorted(re.findall(r'class="name">(.*?)<', split.data.html)) == ["Art, Law", "Maths, Music"]
    assert sorted(re.findall(r"{(.*?)} \(40 rows\)", split.caption)) == ["Art, Law", "Maths, Music"]


def test_a_regression_names_the_mean_at_its_line_and_gives_one_row_no_range():
    story = story_of("rent", Settings("cart"))
    # The second node ends at 925 square feet, of 750 to 950 and a margin.
    across = re.search(r"--x:([\d.]+)[^>]*>mean<", frame_at(story, 6).data.html)
    assert float(across[1]) == pytest.approx(85, abs=3)
    assert "ranges from 1,160 to 1,450" in frame_at(story, 5).panel
    assert "ranges from" not in frame_at(story, 20).panel
