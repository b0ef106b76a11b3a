"""What a sheet and a key say, whichever way they are then set.

Students see both in the end, so neither holds a seed, from which every other key of the set can be made.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import zip_longest
from typing import NamedTuple

import pandas as pd

from treetutor.data.encoded import encode
from treetutor.data.schema import Schema
from treetutor.drawing.palette import class_styles
from treetutor.teaching.exercises import Exercise, Question
from treetutor.teaching.worksheets.mixes import SheetPart, Work, parts_of
from treetutor.text.markup import RichText, TableRow, heading, joined, lines, note, paragraph, strong, table
from treetutor.text.messages import any_of, rich, sentences, tr
from treetutor.text.numbers import MINUS
from treetutor.tree.tree import Tree

_ROOM_TO_CALCULATE, _ROOM_TO_CHOOSE = 4, 1
_CLASS_COUNTS = re.compile(r"\[\d+\+?, \d")


class BlankQuestion(NamedTuple):
    """A question on a sheet, with its share of the page's spare room."""

    prompt: RichText
    room: int
    line: str  # what stands before the line for the answer, if it has one


class SolvedQuestion(NamedTuple):
    """A question on a key, with its answer and working."""

    prompt: RichText
    answer: RichText
    working: RichText


class Section(NamedTuple):
    title: str


class NewPage(NamedTuple):
    """A page break."""


Block = RichText | Tree | BlankQuestion | SolvedQuestion | Section | NewPage


class Paper(NamedTuple):
    """A sheet or a key, before it is typeset. `fields` are for the student to fill in."""

    title: str
    corner: str
    fields: tuple[str, ...]
    blocks: list[Block]


def sheet(work: Work, variant: int | None = None) -> Paper:
    """The sheet, with a page for each exercise and for each drawing. A variant fills whole leaves."""
    blocks = [block for part in parts_of(work) for block in (NewPage(), *_setting(part), *_blanks(part))]
    # Chromium cannot be told to start a sheet on an odd page.
    if variant and sum(isinstance(block, NewPage) for block in blocks) % 2:
        blocks += [NewPage(), note(tr("This page is for your calculations."))]
    return Paper(_title(work), _corner(variant), (tr("Name", context="of a student"), tr("Date")), blocks[1:])


def key(work: Work, variant: int | None = None) -> Paper:
    """The answer key. The answers and the trees come first, for marking, and then the working."""
    parts = parts_of(work)
    blocks = [block for part in parts for block in (*_setting(part), *_answers(part))]
    blocks += [block for part in parts for block in _working(part)]
    return Paper(tr("Answer key: {title}", title=_title(work)), _corner(variant), (), blocks)


def _corner(variant: int | None) -> str:
    return tr("Variant {number}", number=variant) if variant else ""


def _title(work: Work) -> str:
    first, *others = parts_of(work)
    return tr("Decision trees") if others else first.exercise.title


def _blanks(part: SheetPart) -> Iterator[Block]:
    has_decimals = any(isinstance(question.answer, float) for question in part.exercise.questions)
    rounding = tr("Give numbers to three decimals.") if has_decimals else ""
    yield note(tr("Show your calculations. Use another page if you need more space."), rounding)
    for letter, question in part.lettered():
        prompt = _prompt(letter, question)
        if not question.is_drawn:
            room = _ROOM_TO_CALCULATE if question.is_numeric else _ROOM_TO_CHOOSE
            yield BlankQuestion(prompt, room, tr("Answer", context="noun"))
        else:
            yield BlankQuestion(prompt, 0, "")
            yield from (NewPage(), note(tr("Draw the tree of {question} here.", question=letter)))


def _answers(part: SheetPart) -> Iterator[Block]:
    yield heading(tr("Answers"))
    for letter, question in part.lettered():
        yield paragraph(joined([f"{letter} {question.label}: ", strong(right_answers(question))]))
    if part.exercise.answer_tree is not None:
        yield from (heading(tr("The resulting tree")), part.exercise.answer_tree)


def _working(part: SheetPart) -> Iterator[Block]:
    if part.number:
        yield from (Section(tr("Worked solution: {title}", title=part.title)), _how_to_read(part.exercise))
    else:
        yield lines(heading(tr("Worked solution")), _how_to_read(part.exercise))
    first_shown: dict[RichText, str] = {}
    for letter, question in part.lettered():
        answer = rich("**Answer: {answer}**", answer=right_answers(question))
        if question.allowance:
            answer = sentences(
                rich("**Answer: {answer}**.", answer=right_answers(question)), question.allowance
            )
        first = first_shown.setdefault(question.working, letter)
        reference = paragraph(tr("See the worked solution of {question}.", question=first))
        yield SolvedQuestion(
            _prompt(letter, question), answer, question.working if first == letter else reference
        )


def right_answers(question: Question) -> str:
    """The answer, and any choice or threshold that ties with it."""
    ties = [one.value for one in question.alternatives if isinstance(one.value, str)]
    ties += [replace(question, answer=float(low + high) / 2).answer_text for low, high in question.spans[1:]]
    # Joined in pairs, since an answer may hold commas of its own.
    return reduce(lambda a, b: any_of([a, b]).text, dict.fromkeys([question.answer_text, *ties]))


def _how_to_read(exercise: Exercise) -> RichText:
    rounding = tr("Numbers are rounded only when they are printed, so your last digit may be different.")
    if not any(_CLASS_COUNTS.search(question.working.text) for question in exercise.questions):
        return note(rounding)
    schema = encode(exercise.frame.iloc[:, :-1], exercise.frame.iloc[:, -1]).schema
    return note(rounding, counts_legend(schema))


def counts_legend(schema: Schema) -> str:
    classes = ", ".join(style.label for style in class_styles(schema))
    return tr("Class counts are in this order: {classes}.", classes=classes)


def _setting(part: SheetPart) -> Iterator[Block]:
    exercise = part.exercise
    if part.number:
        yield Section(part.title)
    yield lines(exercise.statement, rows_listed(exercise.frame))
    if exercise.given_tree is not None:
        yield exercise.given_tree


def _prompt(letter: str, question: Question) -> RichText:
    return paragraph(joined([strong(letter), question.prompt], " "))


def rows_listed(frame: pd.DataFrame, attributes: Sequence[str] = ()) -> RichText:
    """An exercise's rows as a table. `attributes` holds the HTML attributes of each row."""
    marked = zip_longest(frame.itertuples(), attributes, fillvalue="")
    rows = (TableRow([_cell(value) for value in row], marks) for row, marks in marked)
    return table([tr("Row"), *frame.columns], rows)


def _cell(value: object) -> str:
    return value if isinstance(value, str) else f"{value:.15g}".replace("-", MINUS)
