"""What is said about a node of an imported tree. The library's figures and ours are always told apart."""

from collections.abc import Iterator

from treetutor.explain.counts import format_size
from treetutor.explain.growing.captions import brief_answer, brief_condition
from treetutor.explain.growing.reasons import prediction_text
from treetutor.explain.growing.terms import IMPURITY_TITLES
from treetutor.explain.imported.scoring import Match, NodeScores, ScoredSplit
from treetutor.importers.model import ImportedModel
from treetutor.text import maths
from treetutor.text.markup import NOTHING, RichText, TableRow, heading, lines, note, table
from treetutor.text.maths import LESS, PLUS, TIMES, equation, group
from treetutor.text.messages import Message, named, rich, sentences, tr
from treetutor.text.numbers import format_count, format_distinct, format_number
from treetutor.tree.conditions import Condition
from treetutor.tree.tree import Tree
from treetutor.tree.valued import ValueTree

_ABOUT_ROWS = {
    Match.NO_ROWS: Message("Without the training rows, only what the model stores is shown."),
    Match.NOT_SCORED: Message(
        "TreeTutor does not calculate with this model's criterion, loss or constraints, so only what the "
        "model stores is shown."
    ),
    Match.OTHER: Message(
        "The given rows do not reproduce the figures that this tree stores. They are not its training rows, "
        "or it was trained with weights or settings that we do not know. Only what the model stores is shown."
    ),
    Match.SAMPLE: Message(
        "{library} grew this tree on a random sample of its training rows, and did not record which. Our "
        "gains are calculated on all the given rows, so they differ from the stored gains."
    ),
    Match.SAME: Message("The given rows reproduce the figures that this tree stores."),
}
_ATTRIBUTES = Message("{library} tried only some attributes, drawn at random, and did not record which.")
_CONSTRAINTS = Message("This model was trained with constraints, which our scores leave out.")
_UNKNOWN = Message(
    "The file does not record the training settings. Bins, or attributes drawn at random, can explain this."
)


def about_rows(model: ImportedModel, match: Match) -> str:
    return _ABOUT_ROWS[match].tr(library=model.stored.library)


def branch_name(condition: Condition, takes_missing: bool = False, names_attribute: bool = True) -> str:
    """Write a branch's condition. A split may have nothing but missing values on one side."""
    is_whole = names_attribute or condition.isolates_missing
    written = brief_condition(condition) if is_whole else brief_answer(condition)
    if takes_missing and not condition.isolates_missing:
        return tr("{condition} or missing", condition=written)
    return written


def split_name(split: ScoredSplit) -> str:
    return branch_name(split.conditions[0], split.missing == 0)


def chosen_split_name(tree: Tree, node: int) -> str:
    return branch_name(tree.conditions(node)[0], tree.takes_missing(tree.children(node)[0]))


def leaf_caption(model: ImportedModel, number: int, node: int) -> RichText:
    tree = model.trees[number]
    size = format_size(tree, tree.weight(node))
    if not model.fits_residuals:
        answer = named(prediction_text(tree, node))
        return rich("This leaf ({size}) predicts {prediction}.", size=size, prediction=answer)
    value = format_number(float(tree.outputs[node, 0]))
    includes_start = model.stored.training.start_in_first_round and model.stored.trees[number].round == 0
    return sentences(
        rich("This leaf ({size}) adds **{value}** to a row's score.", size=size, value=value),
        tr("In the first round, that includes the initial prediction.") if includes_start else "",
    )


def choice_caption(model: ImportedModel, number: int, node: int) -> RichText:
    split = chosen_split_name(model.trees[number], node)
    return rich("{library} chose the split **{split}**.", library=model.stored.library, split=split)


def best_caption(scores: NodeScores) -> RichText:
    best = scores.candidates[0]
    return rich(
        "As we score the candidate splits, **{split}** is the best, with a gain of **{gain}**.",
        split=split_name(best),
        gain=format_number(best.gain),
    )


def verdict(scores: NodeScores) -> RichText:
    """Compare the library's split with our best."""
    own, best = scores.own, scores.candidates[0]
    if own is None:
        return sentences(tr("With the given rows, we cannot score it."))
    if scores.equals_own(best):
        others = [
            one for one in scores.candidates if scores.equals_own(one) and one.attribute != own.attribute
        ]
        if not others and best.n_rows in (own.n_rows, own.n_rows[::-1]):
            if split_name(own) != split_name(best):
                return rich(
                    "It divides the rows in the same way as our best split, so it also gains **{gain}**.",
                    gain=format_number(own.gain),
                )
            return rich("It is also our best split, with a gain of **{gain}**.", gain=format_number(own.gain))
        return rich(
            "It ties with **{split}** for the highest gain, **{gain}**, so either is a best split.",
            split=split_name(others[0] if others else best),
            gain=format_number(own.gain),
        )
    gain, highest = format_distinct(own.gain, best.gain)
    if own.gain > best.gain:
        return rich("It gains **{gain}**, more than any split that we tried.", gain=gain)
    return rich("It gains **{gain}**, and our best split gains {highest}.", gain=gain, highest=highest)


def reasons(model: ImportedModel, match: Match, scores: NodeScores) -> list[str]:
    """List the settings that can explain why the library's split gains less than our best, if it does."""
    own, best = scores.own, scores.candidates[0]
    if own is None or own.gain > best.gain or scores.equals_own(best):
        return []
    found = [each.tr(library=model.stored.library) for each in _reasons(model, match, scores, own)]
    return found or [tr("The model does not record why.")]


def _reasons(model: ImportedModel, match: Match, scores: NodeScores, own: ScoredSplit) -> Iterator[Message]:
    training, best = model.stored.training, scores.candidates[0]
    if match == Match.SAMPLE:
        yield Message("{library} saw only a random sample of the rows.")
    elif min(best.n_rows) < training.min_samples_leaf:
        yield Message("Our best split leaves fewer rows in a branch than this model's minimum for a leaf.")
        return
    is_category = best.conditions[0].attribute.is_category
    if "attributes" in training.limits and best.attribute != own.attribute:
        yield _ATTRIBUTES
    if is_category:
        yield Message("{library} has its own rules for grouping categories, and tries fewer groups.")
    elif "random" in training.limits:
        yield Message("{library} tried only one threshold for an attribute, drawn at random.")
    elif "bins" in training.limits:
        yield Message("{library} tries thresholds only between bins, and we try every threshold.")
    if "constraints" in training.limits:
        yield _CONSTRAINTS
    if "unknown" in training.limits:
        yield _UNKNOWN


def stored_section(model: ImportedModel, number: int, node: int) -> RichText:
    """Tabulate the node's figures in the model. scikit-learn's gain follows from its stored impurities."""
    tree, stored = model.trees[number], model.stored
    size = (
        tr("Cover (sum of Hessians)")
        if stored.size_is_cover
        else tr("Weight")
        if tree.is_weighted
        else tr("Rows")
    )
    figures = [(size, format_count(tree.weight(node)))]
    if not isinstance(tree, ValueTree):
        figures.append((str(IMPURITY_TITLES[tree.criterion]), format_number(tree.impurity(node))))
    if not tree.is_leaf(node):
        gain = tr("Gain") if stored.trees[number].impurity is None else tr("Decrease in impurity")
        default = tree.conditions(node)[tree.fallback_branch[node]]
        figures.append((gain, format_number(float(tree.nodes["gain"][node]))))
        figures.append((tr("Missing values go to"), branch_name(default, names_attribute=False)))
    elif model.fits_residuals:
        figures.append((tr("Added to the score"), format_number(float(tree.outputs[node, 0]))))
    header = [tr("Stored by {library}", library=stored.library), ""]
    return table(header, [TableRow(list(each)) for each in figures])


def calculation(model: ImportedModel, match: Match, scores: NodeScores, split: ScoredSplit) -> RichText:
    """Our arithmetic for one split's gain."""
    work = _newton_gain if scores.is_newton else _impurity_gain
    is_unlike_stored = split is scores.own and match == Match.SAME and not scores.gives_stored_gain
    return lines(
        heading(tr("Our calculation for {split}", split=split_name(split))),
        work(scores, split),
        note(tr("The stored gain differs, because it includes settings that we leave out."))
        if is_unlike_stored
        else NOTHING,
        note(tr("The file does not record λ, so we use the default."))
        if "unknown" in model.stored.training.limits
        else NOTHING,
    )


def _branch_names(split: ScoredSplit) -> list[str]:
    return [branch_name(one, at == split.missing, False) for at, one in enumerate(split.conditions)]


def _impurity_gain(scores: NodeScores, split: ScoredSplit) -> RichText:
    whole, measure = scores.working.totals, scores.working.tree.criterion
    parts = [
        group(LESS, maths.share(side.weight, whole.weight), TIMES, maths.value(side.impurity))
        for side in split.split.branches
    ]
    rows = [
        TableRow([name, format_count(side.weight), format_number(side.impurity)])
        for name, side in zip(
            [tr("This node"), *_branch_names(split)], [whole, *split.split.branches], strict=True
        )
    ]
    size = tr("Weight") if scores.rows.tree.is_weighted else tr("Rows")
    return lines(
        table(["", size, str(IMPURITY_TITLES[measure])], rows),
        equation(maths.left_side(tr("Gain")), maths.value(whole.impurity), *parts, maths.result(split.gain)),
    )


def _newton_gain(scores: NodeScores, split: ScoredSplit) -> RichText:
    groups, training = [scores.working.totals, *split.split.branches], scores.rows.training
    whole, left, right = found = [scores.score(one) for one in groups]
    rows = [
        TableRow([name, *map(format_number, (scores.gradient_sum(one), one.weight, score))])
        for name, one, score in zip([tr("This node"), *_branch_names(split)], groups, found, strict=True)
    ]
    terms = maths.value(left), group(PLUS, maths.value(right)), group(LESS, maths.value(whole))
    return lines(
        table(["", "G", "H", tr("Score")], rows),
        equation(maths.left_side(tr("Gain")), *terms, maths.result(split.gain)),
        note(
            tr(
                "G and H are the sums of the rows' gradients and Hessians. The score is G²/(H + λ), with λ = "
                "{value}.",
                value=f"{training.reg_lambda:g}",
            ),
            tr("First α = {value} is taken off the size of G.", value=f"{training.reg_alpha:g}")
            if training.reg_alpha
            else "",
        ),
    )
