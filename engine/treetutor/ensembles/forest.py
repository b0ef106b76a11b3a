"""Bagging, random forest and extra-trees: trees grown apart from one another, then averaged."""

from dataclasses import dataclass, replace

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats
from treetutor.ensembles.bootstrap import Bootstrap, draw_rows
from treetutor.ensembles.ensemble import Ensemble, MemberInputs, checked_number, votes_of
from treetutor.ensembles.members import TreeList, map_in_threads, member_rng
from treetutor.ensembles.settings import ForestSettings, Voting
from treetutor.growing.algorithms import CutRule
from treetutor.growing.grower import grow, grow_nodes
from treetutor.growing.settings import Settings
from treetutor.growing.setup import class_weights
from treetutor.pruning.size_choice import Progress


@dataclass(frozen=True, eq=False, kw_only=True)
class Forest(Ensemble):
    """A fitted forest. A row's totals are the sum of its trees' class shares, votes or means."""

    settings: ForestSettings

    @property
    def counts_votes(self) -> bool:
        return self.settings.voting == "majority" and not self.schema.is_regression

    def bootstrap(self, number: int) -> Bootstrap:
        settings = self.settings
        generator = member_rng(
            settings.random_state, checked_number(number, settings.n_estimators or 0, "tree")
        )
        return draw_rows(self.training.weights, settings.max_samples, bool(settings.bootstrap), generator)

    def member(self, number: int) -> MemberInputs:
        """Weight each row by the number of times that it was drawn."""
        table, settings = self.training, self.settings
        checked_number(number, settings.n_estimators or 0, "tree")
        weights = table.weights
        if settings.class_weight:
            weights = weights * class_weights(table, Settings(class_weight=settings.class_weight))
        cuts: CutRule = "random" if settings.method == "extra_trees" else "every"
        # A grouping that is drawn at random cannot fit the noise in rare categories.
        min_rows = () if cuts == "random" else self.min_category_rows
        # If the first column won every tie, the trees would be more alike, and it would look important.
        growing = settings.of_member(number, cuts, min_rows, random_ties=True)
        if settings.bootstrap or settings.max_samples:
            weights = weights * self.bootstrap(number).counts
        return MemberInputs(replace(table, weights=weights), growing)

    def additions(self, number: int) -> Floats:
        tree = self.trees[number]
        return votes_of(tree) if self.counts_votes else tree.outputs

    def outputs_from(self, totals: Floats, n_rounds: int) -> Floats:
        return totals / n_rounds

    def with_voting(self, voting: Voting) -> "Forest":
        """The same trees, combined the other way."""
        return replace(self, settings=replace(self.settings, voting=voting))


def fit_forest(
    table: EncodedTable,
    settings: ForestSettings,
    *,
    n_jobs: int | None = None,
    progress: Progress | None = None,
) -> Forest:
    forest = Forest(schema=table.schema, settings=settings.resolved(table.schema), trees=(), table=table)
    n_trees, trees = forest.settings.n_estimators or 0, TreeList()
    grow_nodes.expect(n_trees * table.values.size)
    with map_in_threads(lambda number: grow(*forest.member(number)), n_trees, n_jobs) as grown:
        for tree in grown:
            trees.append(tree)
            if progress:
                progress(len(trees), n_trees)
    return replace(forest, trees=tuple(trees))
