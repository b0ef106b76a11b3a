"""FOIL as a story: the facts, each literal's choice, and then a new family for it and for the tree."""

from collections.abc import Collection

from treetutor.data.schema import Schema
from treetutor.drawing.plane import PlotArea, title_above
from treetutor.drawing.shapes import text_width_px
from treetutor.player.ensembles.rounds import NARROW, WIDE, CanvasStory, Chapter, Layer, RoundStep
from treetutor.player.story import at_phases
from treetutor.teaching.limits.foil import wording
from treetutor.teaching.limits.foil.families import KNOWN, UNSEEN, Family
from treetutor.teaching.limits.foil.learner import Binding, LiteralChoice, pairs_in
from treetutor.teaching.limits.foil.pictures import family_tree_svg, pair_grid
from treetutor.teaching.limits.foil.relations import FoilAndTree
from treetutor.text.markup import RichText, tagged
from treetutor.text.messages import tr

_FAMILY = {WIDE: PlotArea(0, 90, 250, 335), NARROW: PlotArea(-8, 100, 156, 290)}
_GRID = {WIDE: PlotArea(308, 120, 306, 306), NARROW: PlotArea(188, 124, 216, 216)}
_LARGEST_TITLE, _SMALLEST_TITLE = 24, 18


class FoilStory(CanvasStory):
    def __init__(self, key: str, learners: FoilAndTree) -> None:
        self._learners, self._relation = learners, learners.relation
        self._choices = [
            (number, place)
            for number, clause in enumerate(learners.clauses)
            for place in range(len(clause.steps))
        ]
        super().__init__(
            key, Schema((), "", (tr("True pair"), tr("False pair"))), [1, *[2] * len(self._choices), 2]
        )

    def chapter(self, number: int) -> Chapter:
        if number == 0:
            return self._facts()
        return self._literal(number) if number <= len(self._choices) else self._new_family()

    def _facts(self) -> Chapter:
        phase = RoundStep(
            tr("Facts"), wording.facts_caption(self._relation), wording.facts_section(self._relation)
        )
        picture = self._claims(KNOWN, wording.clause_text(self._relation, ["?"]), KNOWN.facts.pairs())
        return Chapter(
            tr("Facts"),
            [phase],
            [Layer(family_tree_svg(KNOWN, _FAMILY[self.canvas]) + picture)],
            tr("Shaded: predicted true"),
        )

    def _literal(self, number: int) -> Chapter:
        clause_number, place = self._choices[number - 1]
        clause = self._learners.clauses[clause_number]
        step, names = clause.steps[place], list(map(str, clause.body))
        panel = _choice_panel(step)
        phases = [
            RoundStep(tr("Choose"), wording.choice_caption(step, clause_number > 0 and place == 0), panel),
            RoundStep(tr("Add"), wording.added_caption(step), panel),
        ]
        before, after = (
            self._claims(KNOWN, wording.clause_text(self._relation, body), pairs_in([*positive, *negative]))
            for body, (positive, negative) in (
                ([*names[:place], "?"], step.before),
                (names[: place + 1], step.winner.after),
            )
        )
        layers = [Layer(family_tree_svg(KNOWN, _FAMILY[self.canvas])), Layer(before, 0, 0), Layer(after, 1)]
        remark = tr("Shaded: covered only by this clause") if clause_number else tr("Shaded: predicted true")
        return Chapter(
            tr("Literal {number} of {total}", number=number, total=len(self._choices)), phases, layers, remark
        )

    def _new_family(self) -> Chapter:
        learners, panel = self._learners, wording.outcome_section(self._learners)
        tree, foil = learners.of_tree(UNSEEN), learners.of_foil(UNSEEN)
        phases = [
            RoundStep(
                tr("Tree"),
                wording.outcome_caption(tr("the tree"), tree),
                panel,
            ),
            RoundStep("FOIL", wording.outcome_caption("FOIL", foil), panel),
        ]
        layers = [
            Layer(family_tree_svg(UNSEEN, _FAMILY[self.canvas])),
            Layer(self._claims(UNSEEN, tr("Predictions of the tree"), tree.claimed), 0, 0),
            Layer(self._claims(UNSEEN, tr("Predictions of FOIL"), foil.claimed), 1),
        ]
        return Chapter(tr("New family"), phases, layers, tr("Shaded: predicted true"))

    def _claims(self, family: Family, title: str, claimed: Collection[Binding]) -> str:
        width = self.canvas.width
        size = round(max(min(_LARGEST_TITLE, width / text_width_px(title, 1) - 0.1), _SMALLEST_TITLE), 1)
        grid = pair_grid(family, _GRID[self.canvas], family.pairs_of(self._relation), claimed)
        return title_above(title, PlotArea(0, 48, width, 0), size, width, 2, bold=True) + grid


def _choice_panel(step: LiteralChoice) -> RichText:
    """The table of candidate literals, and each one's working for the player to show when it is chosen."""
    workings = (
        at_phases([], tagged("div", wording.gain_working(step, candidate), f'data-for="{place}"'))
        for place, candidate in enumerate(step.candidates[: wording.N_CANDIDATES_SHOWN])
    )
    listing = wording.candidates_table(step)
    return RichText(listing.text, listing.html + "".join(workings))
