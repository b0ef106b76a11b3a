"""How AdaBoost's trees so far decide one row: a signed sum, a vote for each class, or a weighted median."""

import numpy as np

from treetutor.data.schema import Floats
from treetutor.explain.adaboost.rounds import AdaBoostWorking
from treetutor.explain.class_ties import tie_note, tied_classes
from treetutor.explain.ensembles.boosting import (
    class_in_prose,
    equals,
    format_short,
    plain,
    snap_to_zero,
    sum_formula,
)
from treetutor.explain.short_names import short_class
from treetutor.text import maths
from treetutor.text.markup import RichText, heading, lines, note, paragraph
from treetutor.text.maths import TWO, equation, left_side
from treetutor.text.messages import Message, rich, tr

_MOST_CLASSES, _LONGEST_NAME = 3, 28


def vote_formulas(working: AdaBoostWorking) -> RichText:
    model, row, n_trees = working.model, working.example, working.number + 1
    answers = np.array([one.answer for one in model.contributions(working.table.values, row)[:n_trees]])
    alphas = model.tree_weights[:n_trees]
    if working.schema.is_regression:
        return lines(
            heading(tr("The weighted median for row {row}", row=row + 1)), _median(working, answers, alphas)
        )
    tied_rows = [one for one in [row, *working.listed] if len(tied_classes(working.outputs[one])) > 1]
    return lines(
        heading(tr("The weighted vote for row {row}", row=row + 1)),
        _signed_sum(working, answers, alphas) if working.two_classes else _by_class(working, answers, alphas),
        *(
            tie_note(
                working.schema,
                working.outputs[one],
                Message("{classes} tie in the vote for row {row}.", row=int(one) + 1),
            )
            for one in tied_rows[:1]
        ),
    )


def _total(symbol: str, terms: Floats) -> RichText:
    return sum_formula(symbol, terms, float(snap_to_zero(terms.sum(), np.abs(terms).sum())))


def _signed_sum(working: AdaBoostWorking, answers: Floats, alphas: Floats) -> RichText:
    assert working.two_classes
    plus, minus = (class_in_prose(working.schema, code) for code in working.two_classes)
    return lines(
        _total("f", np.where(answers == working.two_classes[0], alphas, -alphas)),
        note(
            rich(
                "A tree adds its α if it predicts {plus}, and subtracts it if it predicts {minus}. "
                "The sign of f gives the class.",
                plus=plus,
                minus=minus,
            )
        ),
    )


def _by_class(working: AdaBoostWorking, answers: Floats, alphas: Floats) -> RichText:
    votes = working.votes[working.example]
    leading = [code for code in np.argsort(-votes, kind="stable")[:_MOST_CLASSES] if votes[code] > 0]
    return lines(
        *(
            _total(
                tr("Votes for {name}", name=short_class(working.schema, code, _LONGEST_NAME)),
                alphas[answers == code],
            )
            for code in leading
        ),
        note(tr("Each tree adds its α to the class that it predicts. The largest sum wins.")),
    )


def _median(working: AdaBoostWorking, answers: Floats, alphas: Floats) -> RichText:
    median, total = float(working.combined[working.example]), float(alphas.sum())
    half = maths.fraction(plain(total), TWO)
    return lines(
        equation(left_side(tr("Half the sum of α")), half, equals(total / 2)),
        paragraph(
            tr(
                "The trees that predict less than {median} have a total α of {below}. "
                "With those that predict "
                "{median}, the total is {reached}, which is at least half. "
                "So {median} is the weighted median.",
                median=format_short(median, 3),
                below=format_short(float(alphas[answers < median].sum())),
                reached=format_short(float(alphas[answers <= median].sum())),
            )
        ),
    )
