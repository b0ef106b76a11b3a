import json

import numpy as np
import pandas as pd

from treetutor.data.encoded import encode
from treetutor.growing.grower import grow
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings
from treetutor.player.browser_files import packed_reel
from treetutor.player.growing import GrowthStory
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
        reel = story.reel(Position(step))
        assert step in reel.frames
        for at, frame in reel.frames.items():
            picture = next(picture for picture in reel.pictures if at in picture.steps)
            assert frame.focus is None or frame.focus in picture.boxes
        assert len(json.dumps(packed_reel(reel))) < 2_000_000
