"""From a row's totals to an ensemble's prediction."""

import numpy as np

from treetutor.ensembles.adaboost import AdaBoost, AdaBoostR2
from treetutor.ensembles.gradient_boosting import GradientBoosting
from treetutor.explain.class_ties import decimals_to_see_lead, tie_note
from treetutor.explain.ensembles.boosting import decimals_to_see
from treetutor.explain.ensembles.tally import Tally
from treetutor.explain.forest.votes import mean_formula
from treetutor.text import maths
from treetutor.text.markup import NOTHING, Row, Written, heading, lines, note, say, strong, table
from treetutor.text.maths import NEGATIVE, PLUS, TIMES, equation, group
from treetutor.text.numbers import counted, figure, percent

_ROWS_BESIDE_THE_MEDIAN = 2


def result_caption(tally: Tally) -> Written:
    ensemble, schema, trees = tally.ensemble, tally.schema, counted(len(tally.parts), "tree")
    if schema.is_regression:
        how = "The weighted median of" if isinstance(ensemble, AdaBoostR2) else "The mean of"
        how = "The start value corrected by" if isinstance(ensemble, GradientBoosting) else how
        return say("{} {} gives {} = {}.", how, trees, schema.target, strong(figure(tally.prediction)))
    winner = int(tally.prediction)
    share, answer = float(tally.outputs[-1, winner]), strong(schema.classes[winner])
    if _is_a_vote(tally):
        return say("After {} the prediction is {}, with {} of the vote.", trees, answer, percent(share))
    return say(
        "After {} the prediction is {}, with a probability of {}.", trees, answer, _chance(tally, winner)
    )


def result_working(tally: Tally) -> Written:
    ensemble, answers = tally.ensemble, np.array([part.answer for part in tally.parts])
    if tally.schema.classes:
        return _class_shares(tally)
    if isinstance(ensemble, AdaBoostR2):
        return _weighted_median(tally, ensemble)
    if not isinstance(ensemble, GradientBoosting):
        return lines(heading("The mean of the answers"), mean_formula(answers))
    corrections = group(
        PLUS, maths.number(f"{ensemble.settings.learning_rate:g}"), TIMES, maths.signed(float(answers.sum()))
    )
    return lines(
        heading("The start, plus the learning rate times the sum of the leaves' values"),
        equation(
            maths.defined("F"), maths.value(ensemble.start[0]), corrections, maths.result(tally.prediction)
        ),
    )


def _chance(tally: Tally, code: int) -> str:
    shares = tally.outputs[-1]
    share, decimals = float(shares[code]), decimals_to_see_lead(shares)
    return figure(share, decimals_to_see(1 - share, 3) if 0.999 < share < 1 - 1e-12 else decimals)


def _is_a_vote(tally: Tally) -> bool:
    return isinstance(tally.ensemble, AdaBoost) or tally.total_name == "Votes"


def _class_shares(tally: Tally) -> Written:
    schema, totals, shares = tally.schema, tally.totals[-1], tally.outputs[-1]
    kind = "Share" if _is_a_vote(tally) else "Probability"
    rows = [
        Row(
            [
                schema.classes[tally.columns[place]],
                tally.total_text(float(totals[place])),
                _chance(tally, tally.columns[place]),
            ]
        )
        for place in tally.shown
    ]
    place = tally.leading[0]
    index = tally.columns[place]
    formula = equation(
        maths.defined(kind),
        _share_from_totals(tally, place),
        group(maths.EQUALS, maths.number(_chance(tally, index))),
    )
    return lines(
        table([schema.target, tally.total_name, kind], rows),
        heading(f"For {schema.classes[index]}"),
        formula if len(schema.classes) > 1 and np.count_nonzero(shares) + len(totals) > 2 else NOTHING,
        tie_note(schema, shares),
        note("A share of the vote is not a probability.")
        if isinstance(tally.ensemble, AdaBoost)
        else NOTHING,
    )


def _share_from_totals(tally: Tally, place: int) -> Written:
    totals, one = tally.totals[-1].tolist(), maths.number("1")
    if not isinstance(tally.ensemble, GradientBoosting):
        return maths.fraction(
            *(maths.number(tally.total_text(total)) for total in (totals[place], sum(totals)))
        )
    if len(totals) == 1:
        return maths.fraction(one, group(one, PLUS, _exp(group(NEGATIVE, maths.signed(totals[0])))))
    terms = [_exp(maths.value(total)) for total in totals]
    below = terms if len(terms) <= 4 else [*terms[:2], maths.DOTS, terms[-1]]
    return maths.fraction(terms[place], group(*maths.series(PLUS, below, NOTHING)))


def _exp(exponent: Written) -> Written:
    return maths.power(maths.name("e"), exponent)


def _weighted_median(tally: Tally, ensemble: AdaBoostR2) -> Written:
    answers = np.array([part.answer for part in tally.parts])
    order = np.argsort(answers, kind="stable")
    running = np.cumsum(ensemble.says[order])
    equal = np.flatnonzero(answers[order] == tally.prediction)
    middle = int(np.clip(np.searchsorted(running, running[-1] / 2), equal[0], equal[-1]))
    rows = [
        Row(
            [
                f"Tree {order[place] + 1}",
                *(
                    figure(float(value))
                    for value in (answers[order[place]], ensemble.says[order[place]], running[place])
                ),
            ],
            'class="winner"' if place == middle else "",
        )
        for place in range(
            max(middle - _ROWS_BESIDE_THE_MEDIAN, 0), min(middle + _ROWS_BESIDE_THE_MEDIAN + 1, len(order))
        )
    ]
    return lines(
        heading("The answers in rising order, around the middle"),
        table(["", "Answer", "α", "α so far"], rows),
        note(
            "The median is the first answer at which α so far reaches half of {}.", figure(float(running[-1]))
        ),
    )
