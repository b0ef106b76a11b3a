"""What a sheet and a key say, whichever way they are then set."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from string import ascii_lowercase
from typing import NamedTuple

import pandas as pd

from treetutor.data.encoded import encode
from treetutor.data.schema import Schema
from treetutor.explain.numbers import MINUS
from treetutor.explain.writing import Row, Written, heading, lines, note, paragraph, say, strong, table
from treetutor.export.palette import class_styles
from treetutor.teaching.exercises import Exercise, Question
from treetutor.tree.tree import Tree

_ROOM_TO_CALCULATE, _ROOM_TO_CHOOSE, _ROOM_TO_DRAW = 2.0, 0.9, 12.0
_CLASS_COUNTS = re.compile(r"\[\d+\+?, \d")


class Blank(NamedTuple):
    """A question on a sheet, with centimetres of room under it."""

    prompt: Written
    room: float
    line: str  # what stands before the line for the answer, if it has one


class Solved(NamedTuple):
    prompt: Written
    answer: Written
    working: Written


Block = Written | Tree | Blank | Solved


class Paper(NamedTuple):
    """`fields` are for the student to fill in."""

    title: str
    corner: str
    fields: tuple[str, ...]
    blocks: list[Block]


def sheet(exercise: Exercise, variant: int | None = None) -> Paper:
    """It holds no answer, and not the seed, from which the key can be made."""
    blocks = _setting(exercise)
    has_decimals = any(isinstance(question.answer, float) for question in exercise.questions)
    rounding = " Give numbers to three decimals." if has_decimals else ""
    blocks.append(note("Show your working, on another page if need be.{}", rounding))
    for letter, question in lettered(exercise):
        prompt = _prompt(letter, question)
        if question.is_numeric or question.options:
            room = _ROOM_TO_CALCULATE if question.is_numeric else _ROOM_TO_CHOOSE
            blocks.append(Blank(prompt, room, "Answer"))
        else:
            blocks.append(Blank(prompt, _ROOM_TO_DRAW, ""))
    return Paper(exercise.title, f"Variant {variant}" if variant else "", ("Name", "Date"), blocks)


def key(exercise: Exercise, seed: int, variant: int | None = None) -> Paper:
    """The answers and the tree come first, for marking, and then the working."""
    blocks = [*_setting(exercise), heading("Answers")]
    for letter, question in lettered(exercise):
        blocks.append(paragraph("{} {}: {}", letter, question.label, strong(right_answers(question))))
    if exercise.answer_tree is not None:
        blocks += [heading("The resulting tree"), exercise.answer_tree]
    blocks.append(lines(heading("Working"), _how_to_read(exercise)))
    first_shown: dict[Written, str] = {}
    for letter, question in lettered(exercise):
        answer = strong(say("Answer: {}", right_answers(question)))
        if question.allowance:
            answer = say("{}. {}", answer, question.allowance)
        first = first_shown.setdefault(question.working, letter)
        working = question.working if first == letter else paragraph("See the working for {}.", first)
        blocks.append(Solved(_prompt(letter, question), answer, working))
    corner = f"Variant {variant}, seed {seed}" if variant else f"Seed {seed}"
    return Paper(f"Key: {exercise.title}", corner, (), blocks)


def lettered(exercise: Exercise) -> Iterator[tuple[str, Question]]:
    for place, question in enumerate(exercise.questions):
        yield f"({ascii_lowercase[place]})", question


def right_answers(question: Question) -> str:
    """The answer, and any choice or threshold that ties with it."""
    ties = [one.value for one in question.alternatives if isinstance(one.value, str)]
    ties += [replace(question, answer=float(low + high) / 2).answer_text for low, high in question.spans[1:]]
    return " or ".join(dict.fromkeys([question.answer_text, *ties]))


def _how_to_read(exercise: Exercise) -> Written:
    rounding = "Figures are rounded only for printing, so a last digit may differ from one found by hand."
    if not any(_CLASS_COUNTS.search(question.working.text) for question in exercise.questions):
        return note(rounding)
    schema = encode(exercise.frame.iloc[:, :-1], exercise.frame.iloc[:, -1]).schema
    return note("{} {}", rounding, counts_legend(schema))


def counts_legend(schema: Schema) -> str:
    return f"Square brackets count {', '.join(style.label for style in class_styles(schema))}."


def _setting(exercise: Exercise) -> list[Block]:
    blocks: list[Block] = [lines(exercise.statement, rows_listed(exercise.frame))]
    return blocks if exercise.given_tree is None else [*blocks, exercise.given_tree]


def _prompt(letter: str, question: Question) -> Written:
    return paragraph("{} {}", strong(letter), question.prompt)


def rows_listed(frame: pd.DataFrame, attributes: Sequence[str] = ()) -> Written:
    """`attributes` are those of each row's HTML."""
    marked = zip_longest(frame.itertuples(), attributes, fillvalue="")
    rows = (Row([_cell(value) for value in row], marks) for row, marks in marked)
    return table([str(frame.index.name), *frame.columns], rows)


def _cell(value: object) -> str:
    return value if isinstance(value, str) else f"{value:.15g}".replace("-", MINUS)
