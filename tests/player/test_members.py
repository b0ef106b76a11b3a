import re

from plain_text import plain
from pruning.tables import builtin
from treetutor.ensembles.fitting import fit_ensemble
from treetutor.ensembles.settings import AdaBoostSettings
from treetutor.player.ensembles.members import MemberStory
from treetutor.player.story import Position


def test_a_weighted_member_never_calls_a_weight_a_number_of_rows():
    boosted = fit_ensemble(builtin("watermelon-missing"), AdaBoostSettings(n_estimators=2, max_depth=2))
    story = MemberStory("", boosted, 1)
    frames = [story.chunk(Position(step)).frames[step] for step in range(len(story))]
    everything = " ".join(plain(frame.caption + frame.panel) for frame in frames)
    assert "add up to 1" in everything
    assert not re.search(r"\d\.\d+ rows|of its 1 row", everything)
