"""The exercise on a bootstrap sample: what it holds, and what it can be expected to hold."""

import numpy as np

from treetutor.ensembles.bootstrap import LIMIT_OF_DISTINCT_SHARE, Bootstrap, draw_rows
from treetutor.explain.ensembles.boosting import row_number
from treetutor.explain.forest.samples import expected_formula
from treetutor.teaching.exercises.exercise_data import ExerciseData
from treetutor.teaching.exercises.keys import make_key
from treetutor.teaching.exercises.problems.slips import advised, not_a_share
from treetutor.teaching.exercises.problems.small_trees import row_numbers
from treetutor.teaching.exercises.records import Problem, Question, Slip
from treetutor.teaching.impurity.node_wording import share_formula
from treetutor.text.markup import lines, paragraph
from treetutor.text.messages import named, rich, tr


def bootstrap(material: ExerciseData, rng: np.random.Generator) -> Problem:
    sample = draw_rows(material.table.weights, None, True, rng)
    n_draws, draws = len(sample.draws), ", ".join(map(row_number, sample.draws.tolist()))
    statement = rich(
        "One tree of a forest is grown on a bootstrap sample: {n} rows that are drawn from this table with "
        "replacement. These rows were drawn: **{rows}**.",
        n=n_draws,
        rows=draws,
    )
    by_class = [] if material.table.schema.is_regression else [_class_share(material, sample)]
    key, questions = make_key("bootstrap.statement", n_draws, draws), (*by_class, _expected(sample))
    return Problem(key, material.frame, paragraph(statement), (_out_of_bag(sample), *questions))


def _out_of_bag(sample: Bootstrap) -> Question:
    left_out, n_rows = np.flatnonzero(sample.out_of_bag).tolist(), sample.n_available
    found = rich("Rows that were never drawn: {rows}.", rows=row_numbers(left_out))
    mistakes = advised(
        rich("Count the rows that are not in this sample."),
        Slip("complement", sample.distinct_share, rich("That is the share of rows that were drawn.")),
        Slip("expected", 1 - sample.expected_share, rich("That is the mean over all possible samples.")),
        Slip("limit", 1 - LIMIT_OF_DISTINCT_SHARE, rich("That is 1/e, the limit for a very large table.")),
    )
    return Question(
        make_key("bootstrap.out-of-bag"),
        tr("Share of out-of-bag rows"),
        rich("What share of the table's rows are **out-of-bag** rows?"),
        len(left_out) / n_rows,
        (rich("An out-of-bag row is a row that was never drawn."), found),
        lines(paragraph(found), share_formula(tr("Share", context="proportion"), len(left_out), n_rows)),
        slips=(*mistakes, not_a_share(len(left_out))),
        is_share=True,
    )


def _class_share(material: ExerciseData, sample: Bootstrap) -> Question:
    schema, n_draws = material.table.schema, len(sample.draws)
    code = schema.display_order[0]
    name, is_of_class = schema.classes[code], material.table.targets == code
    drawn = sample.draws[is_of_class[sample.draws]].tolist()
    rule = rich("Count a row as many times as it was drawn.")
    found = rich("Drawn rows of the class {name}: {rows}.", name=named(name), rows=row_numbers(drawn))
    mistakes = advised(
        rule,
        Slip("whole-table", float(is_of_class.mean()), rich("That is the share in the original table.")),
        Slip("no-repeats", float(is_of_class[sample.counts > 0].mean()), rich("That ignores repeated rows.")),
    )
    return Question(
        make_key("bootstrap.class", schema.target, name),
        tr("Share of {name} in the sample", name=name),
        rich("What share of the sample has **{condition}**?", condition=f"{schema.target} = {name}"),
        len(drawn) / n_draws,
        (rule, found),
        lines(paragraph(found), share_formula(tr("Share", context="proportion"), len(drawn), n_draws)),
        slips=(*mistakes, not_a_share(len(drawn))),
        is_share=True,
    )


def _expected(sample: Bootstrap) -> Question:
    n_rows, expected = sample.n_available, sample.expected_share
    rule = rich(
        "Find the probability that none of the {n} draws picks a given row. Subtract it from 1.", n=n_rows
    )
    missed = rich(
        "The probability that one draw does not pick a given row is {fraction}. The draws are independent.",
        fraction=f"{n_rows - 1}/{n_rows}",
    )
    return Question(
        make_key("bootstrap.expected", n_rows),
        tr("Expected share of rows drawn"),
        rich(
            "Over all possible samples, what is the expected share of rows that are **drawn at least once**?"
        ),
        expected,
        (rule, missed),
        lines(paragraph(missed), expected_formula(sample)),
        slips=advised(
            rule,
            Slip("complement", 1 - expected, rich("That is the probability that a row is never drawn.")),
            Slip(
                "limit", LIMIT_OF_DISTINCT_SHARE, rich("That is 1 − 1/e, the limit for a very large table.")
            ),
            Slip("this-sample", sample.distinct_share, rich("That is the share in this one sample.")),
            Slip("one-draw", 1 / n_rows, rich("That is the probability for a single draw.")),
        ),
        is_share=True,
    )
