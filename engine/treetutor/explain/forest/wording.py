"""A forest's wording for the pages and documents that all ensembles share."""

from collections.abc import Iterator

from treetutor.ensembles.forest import Forest
from treetutor.ensembles.out_of_bag import out_of_bag
from treetutor.explain.ensembles.members import draws_note, tree_count
from treetutor.explain.ensembles.prediction import PredictionWorking
from treetutor.explain.ensembles.wording import EnsembleWording
from treetutor.explain.forest.trees import METHOD_NAMES
from treetutor.explain.forest.votes import MEAN_CAPTION, mean_formula
from treetutor.explain.scores import row_count, score_from, score_name
from treetutor.growing.replay import Replay
from treetutor.text import maths
from treetutor.text.markup import NOTHING, RichText, heading, lines
from treetutor.text.maths import PLUS, equation, group
from treetutor.text.messages import rich, sentences, tr
from treetutor.text.numbers import format_count, format_number


class ForestPrediction(PredictionWorking[Forest]):
    regression_caption = MEAN_CAPTION

    @property
    def total_name(self) -> str:
        return tr("Votes") if self.ensemble.counts_votes else tr("Sum of probabilities")

    def total_text(self, total: float) -> str:
        return format_count(total) if self.ensemble.counts_votes else format_number(total)

    def opening_caption(self, row: str) -> RichText:
        return rich("{row} goes through **{trees}**. Every tree counts equally.", row=row, trees=self.trees)

    def tree_caption(self, number: int) -> RichText:
        if self.schema.is_regression:
            effect = rich(
                "The mean so far is **{mean}**.", mean=format_number(float(self.outputs[number, 0]))
            )
        elif self.ensemble.counts_votes:
            effect = rich(
                "The votes for this class are now **{own}** out of {whole}.", **self.vote_so_far(number)
            )
        else:
            part = self.parts[number]
            effect = sentences(
                tr("Its probability is {value}.", value=format_number(float(part.added[int(part.answer)]))),
                rich(
                    "Over the trees so far, this class's probabilities add up to **{own}** "
                    "of a possible {whole}.",
                    **self.vote_so_far(number),
                ),
            )
        return sentences(self.says(number), effect)

    def tree_working(self, number: int) -> RichText:
        if not self.schema.is_regression:
            return self.vote_table(number)
        total = group(
            maths.value(float(self.totals[number, 0])), PLUS, maths.signed(self.parts[number].answer)
        )
        mean = maths.fraction(total, maths.rows(number + 1))
        return lines(
            heading(tr("The sum so far plus this prediction, divided by the number of trees")),
            equation(maths.left_side(tr("Mean")), mean, maths.result(float(self.outputs[number, 0]))),
        )

    def regression_working(self) -> RichText:
        return lines(heading(tr("The mean of the predictions")), mean_formula(self.answers))


class ForestWording(EnsembleWording[Forest]):
    prediction_type = ForestPrediction

    def summary(self) -> Iterator[str]:
        forest = self.ensemble
        yield self.title(METHOD_NAMES[forest.settings.method], tree_count(forest.n_rounds))
        if forest.table is not None and (oob := out_of_bag(forest)).n_rows[-1]:
            yield tr(
                "Out-of-bag {score}: {value} on {rows}",
                score=score_name(forest.schema),
                value=score_from(forest.schema, oob.errors[-1]),
                rows=row_count(int(oob.n_rows[-1])),
            )

    def training_note(self, replay: Replay) -> RichText:
        return draws_note(self.ensemble, replay) if self.ensemble.settings.bootstrap else NOTHING
