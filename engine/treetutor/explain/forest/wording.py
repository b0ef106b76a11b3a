"""A forest's wording for the pages and documents that all ensembles share."""

import math
from collections.abc import Iterator

from treetutor.ensembles.forest import Forest
from treetutor.ensembles.out_of_bag import out_of_bag
from treetutor.explain.ensembles.members import draws_note
from treetutor.explain.ensembles.prediction import PredictionWorking
from treetutor.explain.ensembles.wording import EnsembleWording
from treetutor.explain.forest.trees import METHOD_NAMES
from treetutor.explain.forest.votes import mean_formula
from treetutor.growing.replay import Replay
from treetutor.text import maths
from treetutor.text.markup import NOTHING, RichText, heading, lines, say, strong
from treetutor.text.maths import EQUALS, PLUS, equation, group
from treetutor.text.numbers import counted, format_count, format_number, format_percent


class ForestPrediction(PredictionWorking[Forest]):
    combination = "The mean of"

    @property
    def total_name(self) -> str:
        return "Votes" if self.ensemble.counts_votes else "Sum of probabilities"

    def total_text(self, total: float) -> str:
        return format_count(total) if self.ensemble.counts_votes else format_number(total)

    def opening_caption(self, row_name: str) -> RichText:
        return say("{} is put to {}, whose answers count alike.", row_name, strong(self.trees))

    def tree_effect(self, number: int) -> RichText:
        if self.schema.is_regression:
            mean = strong(format_number(float(self.outputs[number, 0])))
            return say(", so the mean of the answers so far is {}.", mean)
        part, so_far = self.parts[number], self.vote_so_far(number)
        if self.ensemble.counts_votes:
            return say(", which brings that class's votes to {}.", so_far)
        probability = format_number(float(part.added[int(part.answer)]))
        return say(" with probability {}, which brings that class's sum to {}.", probability, so_far)

    def tree_working(self, number: int) -> RichText:
        if not self.schema.is_regression:
            return self.vote_table(number)
        total = group(
            maths.value(float(self.totals[number, 0])), PLUS, maths.signed(self.parts[number].answer)
        )
        mean = maths.fraction(total, maths.rows(number + 1))
        return lines(
            heading("The sum so far plus this answer, divided by the number of trees"),
            equation(group(maths.name("Mean"), EQUALS), mean, maths.result(float(self.outputs[number, 0]))),
        )

    def regression_working(self) -> RichText:
        return lines(heading("The mean of the answers"), mean_formula(self.answers))


class ForestWording(EnsembleWording[Forest]):
    prediction_type = ForestPrediction

    def summary(self) -> Iterator[str]:
        forest, title = self.ensemble, METHOD_NAMES[self.ensemble.settings.method]
        yield f"{title} for {forest.schema.target}: {counted(forest.n_rounds, 'tree')}"
        if forest.table is not None and (oob := out_of_bag(forest)).n_rows[-1]:
            error, rows = oob.errors[-1], counted(int(oob.n_rows[-1]), "row")
            if forest.schema.is_regression:
                yield f"Root mean squared error out of bag: {format_number(math.sqrt(error))} on {rows}"
            else:
                yield f"Accuracy out of bag: {format_percent(1 - error)} on {rows}"

    def training_note(self, replay: Replay) -> RichText:
        return draws_note(self.ensemble, replay) if self.ensemble.settings.bootstrap else NOTHING
