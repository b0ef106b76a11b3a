"""What `explain` gives for a node of an imported tree."""

import math

import pandas as pd

from treetutor.explain.imported import nodes
from treetutor.explain.imported.scoring import NodeScores, match_rows
from treetutor.importers.model import ImportedModel
from treetutor.text.markup import Part
from treetutor.text.messages import sentences


class ImportedWorking:
    """The library's split at a node and, if the rows match, our scores for it and for each attribute."""

    def __init__(self, model: ImportedModel, number: int, node: int) -> None:
        self._model, self._number, self.tree, self.node = model, number, model.trees[number], node
        self.match, rows = match_rows(model, number)
        self.scores = NodeScores(rows, node) if rows and not self.tree.is_leaf(node) else None

    def __repr__(self) -> str:
        model, scores, place = self._model, self.scores, (self._model, self._number, self.node)
        what = (nodes.leaf_caption if self.tree.is_leaf(self.node) else nodes.choice_caption)(*place)
        why: list[Part] = (
            [nodes.best_caption(scores), nodes.verdict(scores), *nodes.reasons(model, self.match, scores)]
            if scores and scores.candidates
            else []
        )
        return sentences(*why[:1], what, *why[1:], nodes.about_rows(model, self.match)).text

    def to_frame(self) -> pd.DataFrame:
        """Tabulate the library's split, with the gain that it stores, and then our best on each attribute."""
        tree, node, scores, records = self.tree, self.node, self.scores, []
        if not tree.is_leaf(node):
            gain, stored = scores.own.gain if scores and scores.own else math.nan, tree.nodes["gain"][node]
            split = nodes.chosen_split_name(tree, node)
            records.append((tree.attribute(node).name, split, self._model.stored.library, gain, stored))
        for one in scores.candidates if scores else ():
            records.append(
                (tree.schema.names[one.attribute], nodes.split_name(one), "TreeTutor", one.gain, math.nan)
            )
        return pd.DataFrame(records, columns=["attribute", "split", "found_by", "gain", "stored_gain"])
