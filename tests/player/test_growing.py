import json

import numpy as np
import pandas as pd

from treetutor.data.encoded import encode
from treetutor.growing.grower import grow
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings
from treetutor.player.browser_files import chunk_to_json
from treetutor.player.growing.story import GrowthStory
from treetutor.player.story import Position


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
