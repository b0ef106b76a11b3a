"""The lines of each algorithm's pseudocode."""

from treetutor.explain.growing.phases import NodePhase
from treetutor.explain.growing.terms import IMPURITY_NAMES
from treetutor.growing.replay import Replay
from treetutor.splitting.choices import Categories, Cuts, Ranking
from treetutor.text.messages import tr


def pseudocode_lines(replay: Replay) -> dict[NodePhase, str]:
    """Write one line for each phase, in order. The line for LEAF is the check made before any search."""
    is_binary = replay.choices.categories in (Categories.BEST_SUBSET, Categories.ONE_AGAINST_REST)
    lines = {
        NodePhase.ROWS: tr("Take the rows that reach this node"),
        NodePhase.LEAF: tr("If pure, or at a limit: make a leaf"),
        NodePhase.IMPURITY: tr("Calculate their {impurity}", impurity=IMPURITY_NAMES[replay.tree.criterion]),
        NodePhase.CANDIDATES: _search(replay, is_binary),
        NodePhase.WINNER: _choice(replay),
        NodePhase.GROUPS: tr("Keep its best grouping of values"),
        NodePhase.SPLIT: tr("Split, and repeat on both sides")
        if is_binary
        else tr("Split, and repeat for each branch"),
    }
    if not replay.grouped:
        del lines[NodePhase.GROUPS]
    return lines


def _search(replay: Replay, is_binary: bool) -> str:
    if replay.choices.cuts == Cuts.RANDOM:
        return tr("Try one random split per attribute")
    if replay.settings.max_features and replay.settings.max_features < len(replay.tree.schema.attributes):
        return tr("Score a random set of attributes")
    if replay.choices.ranking != Ranking.GAIN:
        return tr("Calculate each attribute’s gain ratio")
    return tr("Try every split of every attribute") if is_binary else tr("Calculate each attribute’s gain")


def _choice(replay: Replay) -> str:
    if replay.choices.ranking == Ranking.GAIN:
        return tr("Choose the highest gain, if allowed")
    if replay.choices.ranking in (Ranking.RATIO_AMONG_AVERAGE_GAIN, Ranking.RATIO_ABOVE_FLOOR):
        return tr("Choose the best ratio with enough gain")
    return tr("Choose the highest ratio, if allowed")
