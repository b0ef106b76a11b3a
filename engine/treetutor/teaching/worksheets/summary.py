"""Every variant's answers in one table, for marking."""

from collections.abc import Sequence

import pandas as pd

from treetutor.teaching.exercises import Exercise, Question
from treetutor.teaching.worksheets.papers import lettered, right_answers


def answers_frame(exercises: Sequence[Exercise]) -> pd.DataFrame:
    """A row for each variant, and a column for each question.

    A cell names what it answers, since variants ask about different things. That also stops a spreadsheet
    from taking an answer such as 10-19 for a date.
    """
    rows = [
        {"Variant": variant} | {letter: _cell(question) for letter, question in lettered(exercise)}
        for variant, exercise in enumerate(exercises, 1)
    ]
    return pd.DataFrame(rows)


def _cell(question: Question) -> str:
    return f"{question.label}: {right_answers(question)}"
