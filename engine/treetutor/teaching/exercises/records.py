"""What an exercise is made of."""

import hashlib
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from treetutor.teaching.exercises.tolerances import USUAL
from treetutor.text.markup import RichText
from treetutor.text.messages import tr
from treetutor.text.numbers import format_count, format_number
from treetutor.tree.tree import Tree


class ExerciseError(ValueError):
    """Raised when the table does not suit the topic. The message says why."""


class Slip(NamedTuple):
    """What a usual mistake would give, and what to tell someone who gave it."""

    name: str
    value: float | str
    message: RichText


class Alternative(NamedTuple):
    """Another right answer: a tied split, or a book's own rounding."""

    value: float | str
    remark: RichText


@dataclass(frozen=True)
class Question:
    """One question, with its answer, hints, working and usual slips.

    It asks for a number, or one of the `options`, or else something to be written or drawn on paper.
    A count is an `int`, with no tolerance. A threshold has none either: any value in one of its `spans`,
    which include their low end, is right. `decided` lists the nodes of the answer tree that are known once
    this question is answered. A choice `is_close` if another ties with the best, or so nearly that rounding
    could decide. `giveaways` are the texts that would tell the answer if they were printed nearby.
    `key` identifies the question in any language.

    The last three fields serve marking on paper. `spellings` pairs other words for an option with it.
    `follows` holds formulas for the answer, in which {a} is the answer to part (a), and {a[2]} is 1 if that
    answer is the third option, or lies in the third interval between `edges`, and otherwise 0. A number may
    follow by any of the formulas. A choice has one for each option, and the highest value wins.
    """

    key: str
    label: str
    prompt: RichText
    answer: float | str
    hints: tuple[RichText, ...]
    working: RichText
    tolerance: float = USUAL
    options: tuple[str, ...] = ()
    alternatives: tuple[Alternative, ...] = ()
    slips: tuple[Slip, ...] = ()
    spans: tuple[tuple[float, float], ...] = ()
    is_share: bool = False
    decided: tuple[int, ...] = ()
    is_close: bool = False
    giveaways: tuple[str, ...] = ()
    spellings: tuple[tuple[str, str], ...] = ()
    follows: tuple[str, ...] = ()
    edges: tuple[float, ...] = ()

    @property
    def is_numeric(self) -> bool:
        return not isinstance(self.answer, str)

    @property
    def is_drawn(self) -> bool:
        return not (self.is_numeric or self.options)

    @property
    def answer_text(self) -> str:
        """The answer to three decimals, or to as many more as its tolerance needs."""
        if isinstance(self.answer, str):
            return self.answer
        if isinstance(self.answer, int):
            return format_count(self.answer)
        margin = self.tolerance or min(((high - low) / 4 for low, high in self.spans), default=USUAL)
        return format_number(self.answer, variance=(50 * margin) ** 2)

    @property
    def allowance(self) -> str:
        """The sentence that states the tolerance, if there is one."""
        if not self.is_numeric or not self.tolerance:
            return tr("Any threshold that splits the rows in the same way is correct.") if self.spans else ""
        margin = format_count(self.tolerance) if self.tolerance > 1e-7 else format_number(self.tolerance)
        return tr("Your answer may differ from the exact value by up to {margin}.", margin=margin)


@dataclass(frozen=True, eq=False)
class Problem:
    """A table, a statement and the questions about them.

    `frame` has the target last, and its index numbers the rows from 1, as the wording refers to them.

    No prompt in `questions` gives away another's answer, so they can be printed together. `steps` are asked
    one at a time, and each may build on the answers before it. `judged_node` is the node of the given tree
    that the statement names. `key` identifies the statement in any language.
    """

    key: str
    frame: pd.DataFrame
    statement: RichText
    questions: tuple[Question, ...]
    steps: tuple[Question, ...] = ()
    given_tree: Tree | None = None
    answer_tree: Tree | None = None
    judged_node: int | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Exercise(Problem):
    """A problem, with the topic and the seed that make it.

    On a translated table, `in_english` is the same exercise under the original names.
    """

    topic: str
    seed: int
    title: str
    in_english: "Exercise | None" = None

    @property
    def original(self) -> "Exercise":
        """This exercise under the names that are the same in every language."""
        return self.in_english or self

    @property
    def digest(self) -> str:
        """The name under which browsers keep the answers. On a small table two seeds may share it."""
        parts = (
            self.topic,
            self.original.frame.to_numpy().tolist(),
            self.key,
            [step.key for step in self.steps],
        )
        return hashlib.sha256(repr(parts).encode(errors="backslashreplace")).hexdigest()
