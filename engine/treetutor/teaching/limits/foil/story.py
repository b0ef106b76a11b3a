"""FOIL as a story: the facts, each literal's choice, and then a new family for it and for the tree."""

from collections.abc import Collection
from dataclasses import replace

from treetutor.data.schema import Schema
from treetutor.player.ensembles.canvas import canvas_picture
from treetutor.player.ensembles.chapters import ChapterStory, MadeChapter
from treetutor.player.panes.pseudocode import pseudocode
from treetutor.player.story import DataView, Frame, Preview
from treetutor.teaching.limits.foil import wording
from treetutor.teaching.limits.foil.families import KNOWN, UNSEEN, Family
from treetutor.teaching.limits.foil.learner import Binding, Bindings, pairs_in
from treetutor.teaching.limits.foil.pictures import HEIGHT, WIDTH, family_tree_svg, pair_grid
from treetutor.teaching.limits.foil.relations import FoilAndTree
from treetutor.text.markup import RichText, heading, note
from treetutor.text.messages import tr


class FoilStory(ChapterStory):
    """The pairs are in the data pane, and the family is on the stage, above the candidate literals."""

    _block = 4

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

    def _make(self, number: int) -> MadeChapter:
        family = KNOWN if number <= len(self._choices) else UNSEEN
        frames = (
            self._new_family() if family is UNSEEN else self._literal(number) if number else self._facts()
        )
        picture = canvas_picture(family_tree_svg(family), self.steps_of(number), WIDTH, HEIGHT)
        return frames, [replace(picture, remark=tr("○ female, □ male"))]

    def _facts(self) -> list[Frame]:
        data = self._pairs(KNOWN, wording.clause_text(self._relation, ["?"]), KNOWN.facts.pairs())
        caption, panel = wording.facts_caption(self._relation), wording.facts_section(self._relation)
        return [_frame(caption, panel, tr("Facts"), data)]

    def _literal(self, number: int) -> list[Frame]:
        clause_number, place = self._choices[number - 1]
        clause, (choosing, adding) = self._learners.clauses[clause_number], self.steps_of(number)
        step, earlier = clause.steps[place], clause.body[:place]
        shaded = tr("Shaded: covered only by this clause") if clause_number else ""
        candidates = step.candidates[: wording.N_CANDIDATES_SHOWN]
        previews = {
            rank: Preview(
                wording.candidate_caption(step, one).html,
                self._pairs(
                    KNOWN,
                    wording.clause_text(self._relation, [*earlier, f"{one.literal}?"]),
                    _covered(step.before),
                    shaded,
                    _covered(one.after),
                ),
                "",
                wording.gain_working(step, one).html,
            )
            for rank, one in enumerate(candidates)
        }
        lines = {
            "start": tr("Start a clause that covers every pair"),
            "choose": tr("Score each literal by its gain"),
            "add": tr("Add the best; repeat while false pairs are covered"),
            "repeat": tr("Remove the covered true pairs; repeat from 1"),
        }
        code = pseudocode("FOIL", lines, {"choose": choosing, "add": adding})
        choice = Frame(
            wording.choice_caption(step, clause_number > 0 and place == 0).html,
            code + '<section class="previewed"></section>',
            tr("Literal {number} of {total}", number=number, total=len(self._choices)),
            phase="candidates",
            beneath=f'<div class="literals candidates">{wording.candidates_table(step, True).html}</div>',
            previews=previews,
            chosen=0,
            main_pane="data",
        )
        grown = wording.clause_text(self._relation, clause.body[: place + 1])
        added = Frame(
            wording.added_caption(step).html,
            f"{code}<section>{previews[0].working}</section>",
            choice.counter,
            data=self._pairs(KNOWN, grown, _covered(step.winner.after), shaded),
            beneath=f'<div class="literals candidates">{wording.candidates_table(step).html}</div>',
            main_pane="data",
        )
        return [choice, added]

    def _new_family(self) -> list[Frame]:
        learners, panel = self._learners, wording.outcome_section(self._learners)
        return [
            _frame(
                wording.outcome_caption(name, outcome),
                panel,
                tr("New family"),
                self._pairs(UNSEEN, title, outcome.claimed),
            )
            for name, title, outcome in (
                (tr("the tree"), tr("Predictions of the tree"), learners.of_tree(UNSEEN)),
                ("FOIL", tr("Predictions of FOIL"), learners.of_foil(UNSEEN)),
            )
        ]

    def _pairs(
        self,
        family: Family,
        title: str,
        claimed: Collection[Binding],
        shaded: str = "",
        tried: Collection[Binding] = (),
    ) -> DataView:
        grid = pair_grid(family, family.pairs_of(self._relation), claimed, tried)
        keys = (
            shaded or tr("Shaded: predicted true"),
            tr("Outlined: still covered with this literal") * bool(tried),
        )
        return DataView(heading(title).html + grid + "".join(note(key).html for key in keys if key))


def _covered(bindings: Bindings) -> Collection[Binding]:
    return pairs_in([*bindings.positive, *bindings.negative])


def _frame(caption: RichText, panel: RichText, counter: str, data: DataView) -> Frame:
    return Frame(caption.html, f"<section>{panel.html}</section>", counter, data=data, main_pane="data")
