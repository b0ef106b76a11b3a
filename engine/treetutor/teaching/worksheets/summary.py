"""Every variant's answers in one table, for marking."""

from collections.abc import Sequence

import pandas as pd

from treetutor.teaching.exercises import Question
from treetutor.teaching.worksheets.mixes import Work, parts_of
from treetutor.teaching.worksheets.papers import right_answers


def answers_frame(variants: Sequence[Work]) -> pd.DataFrame:
    """A row for each variant, and a column for each question.

    A cell names what it answers, since variants ask about different things. That also stops a spreadsheet
    from taking an answer such as 10-19 for a date.
    """
    # A frame for each topic, since its variants may differ in their number of questions.
    by_topic = (
        pd.DataFrame([{letter: _cell(question) for letter, question in part.lettered()} for part in parts])
        for parts in zip(*map(parts_of, variants), strict=True)
    )
    return pd.concat([pd.DataFrame({"Variant": range(1, len(variants) + 1)}), *by_topic], axis=1)


def _cell(question: Question) -> str:
    return f"{question.label}: {right_answers(question)}"
