"""The engine, with the player's stories, works without the app's libraries."""

import subprocess
import sys

import pytest

PROGRAM = """
import importlib, pkgutil, sys

# Importing a module that is None here raises ImportError.
sys.modules.update(streamlit=None, plotly=None, treetutor_app=None)

import treetutor

for module in pkgutil.walk_packages(treetutor.__path__, "treetutor."):
    importlib.import_module(module.name)
assert "treetutor.player.pruning.story" in sys.modules

import pandas as pd

from treetutor.data.encoded import encode
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings
from treetutor.player.growing.story import GrowthStory
from treetutor.player.story import Position
from treetutor.pruning.learning import learn
from treetutor.pruning.settings import Pruning

table = encode(pd.DataFrame({"Sky": ["sun", "sun", "rain"]}), pd.Series(["yes", "yes", "no"], name="Play"))
replay = Replay(table, Settings(), learn(table, Settings(), Pruning("none")).grown)
story = GrowthStory("key", replay, replay, one_step_a_node=True, detailed=False)
print(story.chunk(Position(0)).frames[0].caption)
"""


@pytest.mark.slow
def test_every_module_imports_and_a_story_is_made_without_streamlit_or_plotly():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("<b>Sky</b> is the best split at the root. Its gain is <b>0.918 bits</b>")
