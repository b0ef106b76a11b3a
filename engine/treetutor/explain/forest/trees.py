"""A forest in words: its settings, what each tree's root had to choose from, and its errors as trees join."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Floats, Schema
from treetutor.ensembles.forest import Forest
from treetutor.ensembles.out_of_bag import OutOfBag
from treetutor.ensembles.settings import ForestSettings
from treetutor.explain.ensembles.boosting import BY_WEIGHT, NO_TEST_ROWS, first_condition, has_row_weights
from treetutor.explain.ensembles.members import tree_count
from treetutor.explain.growing.captions import brief_condition
from treetutor.explain.growing.reasons import why_leaf, why_rejected
from treetutor.explain.scores import ROLE_TITLES, error_name, format_error, leaf_count, more_row, row_count
from treetutor.explain.working import Candidate, Working
from treetutor.pruning.roles import Role
from treetutor.splitting.candidates import CandidateStatus
from treetutor.text import maths
from treetutor.text.markup import (
    NOTHING,
    Part,
    RichText,
    TableRow,
    heading,
    in_app_only,
    lines,
    note,
    paragraph,
    table,
)
from treetutor.text.messages import Message, all_named, rich, sentences, tr
from treetutor.text.numbers import format_number
from treetutor.tree.conditions import write_value

METHOD_NAMES = {
    "bagging": Message("Bagging"),
    "forest": Message("Random forest"),
    "extra_trees": Message("Extra-trees"),
}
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


def error_title(schema: Schema) -> str:
    return tr("RMSE") if schema.is_regression else tr("Error rate")


def _how_combined(forest: Forest, n_trees: int) -> RichText:
    if n_trees == 1:
        return rich("So far, the forest is tree 1 alone.")
    if forest.schema.is_regression:
        return rich("The forest takes the mean prediction of **{n} trees**.", n=n_trees)
    if forest.counts_votes:
        return rich("The forest takes a majority vote of **{n} trees**.", n=n_trees)
    return rich("The forest averages the class probabilities of **{n} trees**.", n=n_trees)


def opening_caption(forest: Forest) -> RichText:
    if forest.n_rounds == 1:
        return sentences(
            tr("This forest has only one tree."), in_app_only(tr("Raise the number of trees in the sidebar."))
        )
    return sentences(
        tr("A single tree learns even the noise in its rows."),
        _how_combined(forest, forest.n_rounds),
        tr("Press Next to grow the trees one by one."),
    )


def root_caption(forest: Forest, number: int, root: Working) -> RichText:
    if root.tree.is_leaf(0):
        return rich("Tree {number} is a single leaf.", number=number + 1)
    offered, n_attributes = _offered(root), len(forest.schema.attributes)
    if len(offered) == n_attributes:
        tried = rich("The root of tree {number} tries every attribute.", number=number + 1)
    elif len(offered) <= 2:
        names = all_named(one.attribute.name for one in offered)
        tried = rich(
            "The root of tree {number} tries only {names}, chosen at random.", number=number + 1, names=names
        )
    else:
        tried = rich(
            "The root of tree {number} tries **{n}** of the {total} attributes, chosen at random.",
            number=number + 1,
            n=len(offered),
            total=n_attributes,
        )
    condition = first_condition(root.tree)
    if forest.settings.method == "extra_trees":
        return sentences(tried, rich("The best of the random splits is {condition}.", condition=condition))
    return sentences(tried, rich("The best split is {condition}.", condition=condition))


def root_working(forest: Forest, root: Working) -> RichText:
    if not root.was_searched:
        return paragraph(tr("No attribute is tried."), why_leaf(root))
    offered, is_random = _offered(root), forest.settings.method == "extra_trees"
    rows = [_candidate_row(root, one, is_random) for one in offered[:_MOST_CANDIDATES]]
    header = [tr("Random split"), tr("Range")] if is_random else [tr("Best split")]
    return lines(
        heading(tr("Candidate splits at the root")),
        table([*header, tr("Gain")], rows + more_row(len(offered) - len(rows))),
        *map(note, _root_remarks(forest.settings, root)),
    )


def _root_remarks(settings: ForestSettings, root: Working) -> Iterator[Part]:
    if absent := [
        one.attribute.name for one in root.by_attribute if one.status == CandidateStatus.NOT_OFFERED
    ]:
        yield rich(
            "Not tried here: {names}. Each node chooses its own attributes.", names=all_named(absent, 4)
        )
    if len(_offered(root)) > (settings.max_features or 0):
        yield tr("The first attributes chosen could not split the rows, so more were chosen.")
    if settings.method == "extra_trees":
        yield tr("A node with fewer than {n} rows is not split.", n=settings.min_samples_split)
    if settings.method == "forest" and settings.max_features == len(root.by_attribute):
        yield tr("When every attribute is tried, a random forest is the same as bagging.")
    if settings.bootstrap:
        yield tr("A row that was drawn twice counts twice.")
    yield tr(
        "The whole tree has {leaves} and a depth of {depth}.",
        leaves=leaf_count(root.tree.n_leaves),
        depth=root.tree.depth,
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
        cells.insert(1, tr("all categories") if attribute.is_category else " … ".join(extremes))
    return TableRow(cells, 'class="winner"' if candidate is root.winner else "")


def combined_caption(forest: Forest, errors: ForestErrors, n_trees: int) -> RichText:
    schema, bag, at = forest.schema, errors.out_of_bag, n_trees - 1
    name, found = error_name(schema), NO_TEST_ROWS.rich()
    if errors.test is not None:
        found = rich(
            "Its {error} on {rows} is **{value}**. "
            "An ordinary tree, grown on all training rows, has {alone}.",
            error=name,
            rows=row_count(errors.test.n_rows, Role.TEST),
            value=format_error(schema, errors.test.of_forest[at]),
            alone=format_error(schema, errors.test.of_one_tree),
        )
    elif bag is not None and bag.n_rows[at]:
        value, rows = format_error(schema, bag.errors[at]), row_count(int(bag.n_rows[at]))
        found = rich("Its out-of-bag {error} is **{value}**, on {rows}.", error=name, value=value, rows=rows)
    return sentences(_how_combined(forest, n_trees), found)


def errors_table(forest: Forest, errors: ForestErrors, n_trees: int) -> RichText:
    schema, bag, at = forest.schema, errors.out_of_bag, n_trees - 1

    def row(role: Role, on: ErrorCurve) -> TableRow:
        found = (format_error(schema, value) for value in (on.of_forest[at], on.of_one_tree))
        return TableRow([row_count(on.n_rows, role), *found])

    rows = [row(Role.TRAINING, errors.training)]
    if bag is not None and bag.n_rows[at]:
        name = tr("{n} out-of-bag row", "{n} out-of-bag rows", n=int(bag.n_rows[at]))
        rows.append(TableRow([name, format_error(schema, bag.errors[at]), ""]))
    if errors.test is not None:
        rows.append(row(Role.TEST, errors.test))
    return table([error_title(schema), tree_count(n_trees), tr("Single tree")], rows)


def error_formula(forest: Forest, errors: ForestErrors, n_trees: int) -> RichText:
    """Work out the error on the test rows, or else on the out-of-bag rows."""
    if has_row_weights(forest.training):  # The error is then no count divided by a number of rows.
        return note(str(BY_WEIGHT))
    bag, at = errors.out_of_bag, n_trees - 1
    if errors.test is not None:
        rows, error, n_rows = str(ROLE_TITLES[Role.TEST]), errors.test.of_forest[at], errors.test.n_rows
    elif bag is not None and bag.n_rows[at]:
        rows, error, n_rows = tr("Out-of-bag rows"), bag.errors[at], int(bag.n_rows[at])
    else:
        return NOTHING
    total = float(error) * n_rows
    working = maths.share(total, n_rows)
    if forest.schema.is_regression:
        working = maths.root(maths.fraction(maths.value(total), maths.rows(n_rows)))
    result = maths.group(maths.EQUALS, maths.number(format_error(forest.schema, error)))
    return lines(heading(rows), maths.equation(maths.left_side(error_title(forest.schema)), working, result))


def errors_explained(errors: ForestErrors) -> RichText:
    out_of_bag = tr(
        "For the out-of-bag error, each training row is predicted only by the trees that never drew it."
    )
    return sentences(
        out_of_bag if errors.out_of_bag else "",
        tr("The single tree has the same size limits, but it uses every training row and tries every split."),
    )
