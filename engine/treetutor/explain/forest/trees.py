"""A forest in words: its settings, what each tree's root had to choose from, and its errors as trees join."""

import math
from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Floats
from treetutor.ensembles.forest import Forest
from treetutor.ensembles.out_of_bag import OutOfBag
from treetutor.explain.growing.captions import brief_condition, node_size_text
from treetutor.explain.growing.reasons import why_leaf, why_rejected
from treetutor.explain.scores import format_error, score_title
from treetutor.explain.working import Candidate, Working
from treetutor.splitting.candidates import CandidateStatus
from treetutor.text import maths
from treetutor.text.markup import (
    NOTHING,
    RichText,
    TableRow,
    heading,
    lines,
    listed,
    note,
    paragraph,
    say,
    strong,
    table,
)
from treetutor.text.numbers import counted, format_count, format_number
from treetutor.tree.conditions import write_value

METHOD_NAMES = {"bagging": "Bagging", "forest": "Random forest", "extra_trees": "Extra-trees"}
_MOST_CANDIDATES = 5


class ErrorCurve(NamedTuple):
    """The forest's error after each tree, and that of one ordinary tree, on one set of rows."""

    n_rows: int
    of_forest: Floats
    of_one_tree: float


class ForestErrors(NamedTuple):
    training: ErrorCurve
    test: ErrorCurve | None
    out_of_bag: OutOfBag | None


def combination_clause(forest: Forest) -> str:
    """Say how the trees are combined, as the predicate of a sentence."""
    if forest.schema.is_regression:
        return "average their answers"
    return "take a majority vote" if forest.settings.voting == "majority" else "average their probabilities"


def opening_caption(forest: Forest) -> RichText:
    if forest.n_rounds == 1:
        return say("A forest of one tree has nothing to average: ask for more trees in the sidebar.")
    return say(
        "One tree fits even the noise in its rows, so {} grows {} that differ by chance, and they {}.",
        strong(METHOD_NAMES[forest.settings.method].lower().replace("random", "a random")),
        strong(counted(forest.n_rounds, "tree")),
        combination_clause(forest),
    )


def settings_table(forest: Forest) -> RichText:
    settings, sample, n_attributes = forest.settings, forest.bootstrap(0), len(forest.schema.attributes)
    drawn = f"{format_count(len(sample.draws))} drawn from {format_count(sample.n_available)}, with repeats"
    tried = settings.max_features or n_attributes
    everything = f"all {format_count(n_attributes)}" if n_attributes > 1 else "the only one"
    steps = {
        "Rows": drawn if sample.with_replacement else f"all {format_count(sample.n_available)}, once each",
        "Attributes": everything
        if tried == n_attributes
        else f"{tried} of {n_attributes}, drawn at each node",
        "Cuts": "one at random for each attribute" if settings.method == "extra_trees" else "the best of all",
    }
    is_bagging = settings.method == "forest" and tried == n_attributes
    return lines(
        table(["Each tree's", ""], [TableRow(list(step)) for step in steps.items()]),
        note("With every attribute on offer, this is the same as bagging.") if is_bagging else NOTHING,
    )


def root_caption(forest: Forest, number: int, root: Working) -> RichText:
    tree, name = root.tree, f"Tree {format_count(number + 1)}"
    if tree.is_leaf(0):
        return say("{} is a single leaf. {}", name, why_leaf(root))
    offered, n_attributes = _offered(root), len(forest.schema.attributes)
    split = strong(brief_condition(tree.conditions(0)[0]))
    if len(offered) == n_attributes:
        offer = say("{}", "every attribute" if n_attributes > 1 else "the one attribute")
    elif len(offered) <= 2:
        offer = say("only {}", listed([strong(one.attribute.name) for one in offered]))
    else:
        offer = strong(f"{len(offered)} of the {n_attributes} attributes")
    is_random = forest.settings.method == "extra_trees"
    how = "draws a random cut for" if is_random else "may choose from" if len(offered) > 1 else "is offered"
    return say("{}'s root {} {} and splits on {}.", name, how, offer, split)


def root_working(forest: Forest, root: Working) -> RichText:
    settings, is_random = forest.settings, forest.settings.method == "extra_trees"
    if not root.was_searched:
        return lines(heading("At the root"), paragraph("No attribute is tried. {}", why_leaf(root)))
    offered = _offered(root)
    rows = [_candidate_row(root, one, is_random) for one in offered[:_MOST_CANDIDATES]]
    if len(offered) > len(rows):
        rows.append(TableRow([f"and {format_count(len(offered) - len(rows))} more"], 'class="out"'))
    header = ["Random cut", "Drawn between", "Gain"] if is_random else ["Best split", "Gain"]
    absent = [one.attribute.name for one in root.by_attribute if one.status == CandidateStatus.NOT_OFFERED]
    return lines(
        paragraph("The whole tree has {}.", node_size_text(root.tree)),
        heading("On offer at the root"),
        table(header, rows),
        paragraph("Not on offer here: {}. Every node draws afresh.", listed(absent, 4))
        if absent
        else NOTHING,
        note("Those drawn first could not split the rows, so more were drawn.")
        if len(offered) > (settings.max_features or 0)
        else NOTHING,
        note("A node with fewer than n_min = {} rows is not split.", format_count(settings.min_samples_split))
        if is_random
        else NOTHING,
        note("A row that was drawn twice counts twice in the picture and in the gains.")
        if settings.bootstrap
        else NOTHING,
    )


def _offered(root: Working) -> list[Candidate]:
    return [one for one in root.candidates if one.status != CandidateStatus.NOT_OFFERED]


def _candidate_row(root: Working, candidate: Candidate, is_random: bool) -> TableRow:
    attribute = candidate.attribute
    if not candidate.has_split:
        return TableRow([attribute.name, why_rejected(root, candidate)], 'class="out"')
    cells = [brief_condition(root.split(candidate.index).conditions[0]), format_number(candidate.gain)]
    if is_random:
        column = root.column(candidate.index)
        extremes = [write_value(attribute, float(end(column))) for end in (np.nanmin, np.nanmax)]
        cells.insert(1, "a coin for each value" if attribute.is_category else " and ".join(extremes))
    return TableRow(cells, 'class="winner"' if candidate is root.winner else "")


def combined_caption(forest: Forest, errors: ForestErrors, n_trees: int) -> RichText:
    schema, bag, at = forest.schema, errors.out_of_bag, n_trees - 1
    who = (
        say("Tree 1 alone decides")
        if n_trees == 1
        else say("{} {}", strong(f"{n_trees} trees"), combination_clause(forest))
    )
    error = "RMSE" if schema.is_regression else "error"
    if errors.test is not None:
        now, alone = (
            format_error(schema, value) for value in (errors.test.of_forest[at], errors.test.of_one_tree)
        )
        rows = counted(errors.test.n_rows, "test row")
        return say(
            "{}: the {} on {} is {}, against {} for one ordinary tree.", who, error, rows, strong(now), alone
        )
    if bag is not None and bag.n_rows[at]:
        rows, now = counted(int(bag.n_rows[at]), "row"), format_error(schema, bag.errors[at])
        return say("{}: the out-of-bag {} is {}, on the {} left out so far.", who, error, strong(now), rows)
    return say("{}; every row trained, so none is left to judge them fairly.", who)


def errors_table(forest: Forest, errors: ForestErrors, n_trees: int) -> RichText:
    schema, bag, at = forest.schema, errors.out_of_bag, n_trees - 1

    def row(role: str, on: ErrorCurve) -> TableRow:
        found = (format_error(schema, value) for value in (on.of_forest[at], on.of_one_tree))
        return TableRow([counted(on.n_rows, f"{role} row"), *found])

    rows = [row("training", errors.training)]
    if bag is not None and not math.isnan(bag.errors[at]):
        rows.append(
            TableRow(
                [
                    f"{counted(int(bag.n_rows[at]), 'row')} out of bag",
                    format_error(schema, bag.errors[at]),
                    "",
                ]
            )
        )
    if errors.test is not None:
        rows.append(row("test", errors.test))
    return lines(
        heading(score_title(schema) if schema.is_regression else "Rows predicted wrong"),
        table(["Measured on", counted(n_trees, "tree"), "One ordinary tree"], rows),
    )


def error_formula(forest: Forest, errors: ForestErrors, n_trees: int) -> RichText:
    """Work out the error on the test rows, or else on the out-of-bag rows."""
    bag, at = errors.out_of_bag, n_trees - 1
    if errors.test is not None:
        name, error, n_rows = "Test", errors.test.of_forest[at], errors.test.n_rows
    elif bag is not None and bag.n_rows[at]:
        name, error, n_rows = "Out-of-bag", bag.errors[at], int(bag.n_rows[at])
    else:
        return NOTHING
    total = float(error) * n_rows
    if forest.schema.is_regression:
        name, working = f"{name} RMSE", maths.root(maths.fraction(maths.value(total), maths.rows(n_rows)))
    else:
        name, working = f"{name} error", maths.share(total, n_rows)
    result = maths.group(maths.EQUALS, maths.number(format_error(forest.schema, error)))
    return maths.equation(maths.left_side(name), working, result)


def errors_explained(errors: ForestErrors) -> RichText:
    out_of_bag = "Out of bag, a training row is predicted only by the trees that never drew it. "
    return note(
        "{}The ordinary tree has the same limits, but every training row, attribute and cut.",
        out_of_bag if errors.out_of_bag else "",
    )
