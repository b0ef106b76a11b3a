"""An imported model's wording for the pages and documents that all ensembles share."""

from collections.abc import Iterator

from treetutor.explain.ensembles.members import tree_count, tree_name
from treetutor.explain.ensembles.prediction import PredictionWorking
from treetutor.explain.ensembles.wording import EnsembleWording
from treetutor.growing.replay import Replay
from treetutor.importers.model import ImportedModel
from treetutor.text import maths
from treetutor.text.markup import NOTHING, RichText, heading, lines, paragraph
from treetutor.text.messages import Message, rich, sentences, tr

_LINKS = {
    "identity": Message("The prediction is the starting score plus the value of each leaf."),
    "exp": Message("The prediction is e to the power of the score."),
    "logistic": Message("The logistic function turns the score into a probability."),
    "softmax": Message("The softmax function turns the scores into probabilities."),
    "mean": Message("The prediction is the mean over the trees."),
    "samme": Message("scikit-learn turns the shares of the vote into probabilities with a softmax."),
    "median": Message("The prediction is the weighted median of the trees' predictions."),
}


def imported_tree_name(model: ImportedModel, number: int) -> str:
    if model.stored.link != "softmax":
        return tree_name(number)
    name = model.schema.classes[model.stored.trees[number].column]
    return tr("{tree}, for {name}", tree=tree_name(number), name=name)


class ImportedPrediction(PredictionWorking[ImportedModel]):
    regression_caption = Message("The model of {trees} predicts {target} = **{value}**.")

    @property
    def total_name(self) -> str:
        return tr("Score") if self.ensemble.fits_residuals else tr("Total")

    def opening_caption(self, row: str) -> RichText:
        return rich("{row} goes through **{trees}**.", row=row, trees=self.trees)

    def tree_caption(self, number: int) -> RichText:
        if not self.ensemble.fits_residuals:
            return self.says(number)
        column = self.ensemble.stored.trees[number].column
        change = self.score_change(number, column, Message("The score changes from {before} to **{after}**."))
        leaf = rich(
            "In tree {number}, the row's leaf adds **{value}**.", number=number + 1, value=self.answer(number)
        )
        return sentences(leaf, change)

    def tree_working(self, number: int) -> RichText:
        if not self.ensemble.fits_residuals:
            return self.vote_table(number) if self.schema.classes else NOTHING
        before, after = self.totals[number : number + 2, self.ensemble.stored.trees[number].column].tolist()
        step = maths.group(maths.PLUS, maths.signed(self.parts[number].answer))
        update = maths.equation(maths.left_side("F"), maths.value(before), step, maths.result(after))
        return lines(heading(tr("Score + the leaf's value")), update)

    def regression_working(self) -> RichText:
        return paragraph(str(_LINKS[self.ensemble.stored.link]))

    def classification_working(self) -> RichText:
        if self.ensemble.stored.link == "mean":
            return super().classification_working()
        return lines(self.class_table(), self.regression_working())


class ImportedWording(EnsembleWording[ImportedModel]):
    prediction_type = ImportedPrediction

    def summary(self) -> Iterator[str]:
        yield self.title(self.ensemble.stored.title, tree_count(len(self.ensemble.trees)))
        yield str(_LINKS[self.ensemble.stored.link])

    def training_note(self, replay: Replay) -> RichText:
        return NOTHING
