"""One row going through a model whose training rows are not known, as a story for the player."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from treetutor.c50.rules.rule_set import RuleSet
from treetutor.data.encoded import table_of
from treetutor.data.schema import Floats
from treetutor.ensembles.ensemble import Ensemble
from treetutor.explain.ensembles.wording import wording_of
from treetutor.explain.predicting.path import RowPath
from treetutor.explain.predicting.row import SourceRow
from treetutor.player.ensembles.chapters import ChapterStory
from treetutor.player.predicting.ensemble_story import EnsemblePredictionStory
from treetutor.player.predicting.rule_story import RulePredictionStory
from treetutor.player.predicting.tree_story import PredictionStory
from treetutor.player.story import Chunk, DataView, Position, Story
from treetutor.tree.tree import Tree


@dataclass(frozen=True)
class _WithoutDataPane:
    key: str
    story: Story
    goal: str

    def __len__(self) -> int:
        return len(self.story)

    def chunk(self, position: Position) -> Chunk:
        chunk = self.story.chunk(position)
        frames = {step: replace(frame, data=DataView()) for step, frame in chunk.frames.items()}
        return replace(chunk, frames=frames, goal=self.goal)


def row_story(
    key: str,
    model: Tree | RuleSet | Ensemble,
    goal: str,
    values: Floats,
    unseen: Mapping[int, str] | None = None,
    origin: SourceRow | None = None,
) -> Story:
    """Tell Predict's story with no data pane, which would call some rows the training rows."""
    alone = table_of(model.schema, values[:, None].copy(), np.zeros(1), None)
    if isinstance(model, Tree):
        return _WithoutDataPane(
            key, PredictionStory(key, alone, RowPath(model, values, unseen), origin), goal
        )
    story: ChapterStory
    if isinstance(model, RuleSet):
        story = RulePredictionStory(key, None, model, values, unseen, origin)
    else:
        working = wording_of(replace(model, table=alone)).prediction(values, unseen)
        story = EnsemblePredictionStory(key, working, origin, shows_rows=False)
    story.goal = goal
    return story
