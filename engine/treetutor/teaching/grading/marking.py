"""Marking one sheet with Practice's checker, and with follow-through marks after a slip."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from itertools import pairwise, product
from typing import NamedTuple

from treetutor.teaching.exercises import Mark, Question, check
from treetutor.teaching.exercises.answer_parsing import without_sentence
from treetutor.teaching.exercises.arithmetic import UnreadableError, evaluate
from treetutor.teaching.exercises.checking import NOT_CORRECT, readings_of
from treetutor.teaching.exercises.records import Slip
from treetutor.teaching.grading.responses import folded
from treetutor.text.markup import RichText
from treetutor.text.messages import rich

_PART = re.compile(r"\{([a-z])(?:\[(\d+)\])?\}")
# These make a verb of "prune" or "keep" in Korean and Japanese.
_VERB_ENDING = re.compile("(?:합니다|한다|하기|함|する|します)$")
_Given = dict[str, tuple[Question, float | str]]  # an exercise's earlier parts and their answers, by letter


class Result(Enum):
    RIGHT = auto()
    FOLLOWS = auto()
    WRONG = auto()
    BLANK = auto()
    UNREADABLE = auto()
    NO_COLUMN = auto()
    DRAWN = auto()


_POINTS = {Result.RIGHT: 1, Result.FOLLOWS: 1, Result.WRONG: 0, Result.BLANK: 0}


class MarkedAnswer(NamedTuple):
    question: Question
    typed: str
    result: Result
    message: RichText
    slips: tuple[Slip, ...] = ()

    @property
    def points(self) -> int | None:
        """1 or 0, or None if it is left to the lecturer."""
        return _POINTS.get(self.result)


def mark_sheet(questions: Mapping[str, Question], answers: Mapping[str, str]) -> dict[str, MarkedAnswer]:
    """Mark each question of a variant. Both are keyed by letters such as 1(a)."""
    marked = {}
    given_by_exercise: dict[str, _Given] = {}
    for letter, question in questions.items():
        number, _, part = letter.rstrip(")").partition("(")
        given = given_by_exercise.setdefault(number, {})
        marked[letter] = one = _mark(question, answers.get(letter), given)
        is_mistaken = one.result in (Result.WRONG, Result.FOLLOWS)
        given[part] = question, _meant(question, one.typed) if is_mistaken else question.answer
    return marked


def _mark(question: Question, typed: str | None, given: _Given) -> MarkedAnswer:
    if question.is_drawn:
        return MarkedAnswer(question, typed or "", Result.DRAWN, rich("A drawn tree is marked by hand."))
    if typed is None:
        return MarkedAnswer(question, "", Result.NO_COLUMN, rich("This question has not been marked."))
    if not typed:
        return MarkedAnswer(question, "", Result.BLANK, rich("No answer was given."))
    answer = _option(question, typed) if question.options else typed.removeprefix("'")
    verdict = check(question, answer)
    if verdict.mark == Mark.RIGHT:
        return MarkedAnswer(question, typed, Result.RIGHT, verdict.message)
    if verdict.mark == Mark.UNREADABLE:
        message = rich("This answer could not be read, so it is left to be marked by hand.")
        return MarkedAnswer(question, typed, Result.UNREADABLE, message)
    if _follows(question, answer, given):
        message = rich("**Follow-through mark.** This follows correctly from your earlier wrong answer.")
        return MarkedAnswer(question, typed, Result.FOLLOWS, message)
    slips = tuple({one.name: one for one in question.slips if one.name in verdict.slips}.values())
    message = NOT_CORRECT.rich() if verdict.offers_hint else verdict.message
    return MarkedAnswer(question, typed, Result.WRONG, message, slips)


def _option(question: Question, typed: str) -> str:
    """The one option that the text spells, or else the text."""

    def plain(text: str) -> str:
        text = folded(text).replace("<=", "≤").replace("!=", "≠").replace("−", "-")
        return text.replace(" ", "").rstrip(".。").strip("'\"“”‘’「」").rstrip(".。")

    def loose(text: str) -> str:
        return _VERB_ENDING.sub("", plain(without_sentence(folded(text)))).replace("아니오", "아니요")

    own = [(option, option) for option in question.options]
    for form, spellings in product((plain, loose), (own, question.spellings)):
        if len(meant := {option for text, option in spellings if form(text) == form(typed)}) == 1:
            return meant.pop()
    return typed


def _meant(question: Question, typed: str) -> float | str:
    if question.options:
        return _option(question, typed)
    values = (one.value for one in readings_of(question, typed.removeprefix("'")))
    return min(values, key=lambda value: abs(value - float(question.answer)))


def _follows(question: Question, answer: str, given: _Given) -> bool:
    """Whether the answer would be right if the student's earlier answers were."""

    def filled(part: re.Match[str]) -> str:
        earlier, value = given[part[1]]
        if part[2] is None:
            return f"({value})"
        if isinstance(value, str):
            return str(int(earlier.options[int(part[2])] == value))
        within = [low <= value < high for low, high in pairwise(earlier.edges)]
        return str(int(within[int(part[2])])) if any(within) else "?"

    values = []
    for formula in question.follows:
        # Nothing follows from an impossible answer, such as an error rate of 3.
        with suppress(UnreadableError):
            values.append(evaluate(_PART.sub(filled, formula)))
    if question.options:
        best = [
            option for option, value in zip(question.options, values, strict=False) if value == max(values)
        ]
        return len(values) == len(question.options) and best == [answer]
    bare = replace(question, alternatives=(), slips=())
    return any(check(replace(bare, answer=value), answer).mark == Mark.RIGHT for value in values)
