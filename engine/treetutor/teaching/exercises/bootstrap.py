"""The exercise on a bootstrap sample: what it holds, and what it can be expected to hold."""

import numpy as np

from treetutor.ensembles.bootstrap import (
    LIMIT_OF_DISTINCT_SHARE,
    Bootstrap,
    draw_rows,
    expected_distinct_share,
)
from treetutor.explain.ensembles.boosting import row_name
from treetutor.explain.forest.samples import expected_formula
from treetutor.teaching.exercises.exercise_data import ExerciseData
from treetutor.teaching.exercises.records import Problem, Question
from treetutor.teaching.exercises.slips import slip
from treetutor.teaching.impurity.node_wording import share_formula
from treetutor.text.markup import joined, lines, listed, paragraph, say, strong
from treetutor.text.numbers import counted, format_count


def bootstrap(material: ExerciseData, rng: np.random.Generator) -> Problem:
    sample = draw_rows(material.table.weights, None, True, rng)
    statement = paragraph(
        "For one tree of a forest, {} were drawn from this table, each put back before the next: {}.",
        counted(len(sample.draws), "row"),
        strong(joined(map(row_name, sample.draws.tolist()), ", ")),
    )
    by_class = [] if material.table.schema.is_regression else [_class_share(material, sample)]
    return Problem(material.frame, statement, (_out_of_bag(sample), *by_class, _expected(sample)))


def _out_of_bag(sample: Bootstrap) -> Question:
    left_out, n_rows = np.flatnonzero(sample.out_of_bag).tolist(), sample.n_available
    found = say("Never drawn: {}.", listed(list(map(row_name, left_out)), n_rows) if left_out else "no row")
    return Question(
        "Share out of bag",
        say("What share of the table's rows is {}?", strong("out of bag")),
        len(left_out) / n_rows,
        (say("A row is out of bag if it was never drawn."), found),
        lines(paragraph("{}", found), share_formula("Out of bag", len(left_out), n_rows)),
        slips=(
            slip(
                "complement",
                sample.distinct_share,
                "That is the share of rows that were drawn. Out of bag are the others.",
            ),
            slip("count", len(left_out), "That is their number. Divide it by the table's rows."),
            slip(
                "expected",
                1 - sample.expected_share,
                "That is the average over all samples. Count the rows in this one.",
            ),
            slip(
                "limit",
                1 - LIMIT_OF_DISTINCT_SHARE,
                "That is 1/e, the average for a very large table. Count the rows in this sample.",
            ),
        ),
        is_share=True,
    )


def _class_share(material: ExerciseData, sample: Bootstrap) -> Question:
    schema = material.table.schema
    code = schema.display_order[0]
    name, is_of_class = schema.classes[code], material.table.targets == code
    drawn = sample.draws[is_of_class[sample.draws]].tolist()
    found = say(
        "The draws of class {}: {}.",
        name,
        listed(list(map(row_name, drawn)), len(drawn)) if drawn else "none",
    )
    return Question(
        f"Share of {name} in the sample",
        say("What share of the sample has {}?", strong(f"{schema.target} = {name}")),
        len(drawn) / len(sample.draws),
        (say("A row counts as often as it was drawn."), found),
        lines(paragraph("{}", found), share_formula("Share", len(drawn), len(sample.draws))),
        slips=(
            slip(
                "whole-table", float(is_of_class.mean()), "That is its share of the table. Count the draws."
            ),
            slip(
                "no-repeats",
                float(is_of_class[sample.counts > 0].mean()),
                "That counts each drawn row once. A row counts as often as it was drawn.",
            ),
            slip("count", len(drawn), "That is their number. Divide it by the number of draws."),
        ),
        is_share=True,
    )


def _expected(sample: Bootstrap) -> Question:
    n_rows, expected = sample.n_available, sample.expected_share
    missed = say(
        "One draw misses a given row with chance {}/{}, and the draws are independent.",
        format_count(n_rows - 1),
        format_count(n_rows),
    )
    return Question(
        "Expected share drawn",
        say(
            "On average over all such samples, what share of the {} is {}?",
            counted(n_rows, "row"),
            strong("drawn at least once"),
        ),
        expected,
        (say("Find the chance that every draw misses a given row, and subtract it from 1."), missed),
        lines(paragraph("{}", missed), expected_formula(sample)),
        slips=(
            slip("complement", 1 - expected, "That is the chance of never being drawn. Subtract it from 1."),
            slip(
                "limit",
                LIMIT_OF_DISTINCT_SHARE,
                "That is 1 − 1/e, the limit for a very large table. Work it out for {}.",
                counted(n_rows, "row"),
            ),
            slip(
                "this-sample",
                sample.distinct_share,
                "That is the share in this one sample. The question asks for the average.",
            ),
            slip(
                "one-draw",
                expected_distinct_share(n_rows, 1),
                "That is the chance in a single draw. There are {}.",
                format_count(n_rows),
            ),
        ),
        is_share=True,
    )
