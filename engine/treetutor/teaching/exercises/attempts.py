"""How far a student has got with an exercise."""

import re
from dataclasses import dataclass, field
from enum import Enum

from treetutor.teaching.exercises.checking import Mark, Verdict, check
from treetutor.teaching.exercises.records import Question


class QuestionResult(Enum):
    """How a question ended. Its value is the letter that browsers keep."""

    AT_ONCE = "A"
    WITH_HELP = "W"
    SHOWN = "S"


@dataclass
class QuestionProgress:
    """A student's progress on one question. Once it has a `result`, nothing changes it."""

    typed: str = ""
    verdict: Verdict | None = None
    n_wrong: int = 0
    n_hints: int = 0
    result: QuestionResult | None = None

    def answer(self, question: Question, typed: str) -> None:
        """Check a typed answer and record it. An unreadable one does not count as wrong."""
        if self.result:
            return
        self.typed, self.verdict = typed, check(question, typed)
        self.n_wrong += self.verdict.mark == Mark.WRONG
        if self.verdict.mark == Mark.RIGHT:
            self.result = QuestionResult.WITH_HELP if self.n_wrong or self.n_hints else QuestionResult.AT_ONCE

    def ask_for_help(self, question: Question) -> None:
        """Show the next hint, or the working if no hint is left."""
        if self.n_hints < len(question.hints) and not self.result:
            self.n_hints += 1
        else:
            self.result = self.result or QuestionResult.SHOWN


@dataclass
class Attempt:
    """A student's progress on one exercise. The last of `progress_by_question` is the question on screen."""

    topic: str
    progress_by_question: list[QuestionProgress] = field(default_factory=lambda: [QuestionProgress()])

    @property
    def is_begun(self) -> bool:
        return self.progress_by_question != [QuestionProgress()]

    def move_on(self, n_questions: int) -> None:
        if self.progress_by_question[-1].result and len(self.progress_by_question) < n_questions:
            self.progress_by_question.append(QuestionProgress())


def encode_attempt(attempt: Attempt) -> str:
    """Encode an attempt as its topic, then each result, wrong answers and hints: "gain A00 W12 -01"."""
    parts = (
        f"{one.result.value if one.result else '-'}{min(one.n_wrong, 9)}{min(one.n_hints, 9)}"
        for one in attempt.progress_by_question
    )
    return " ".join([attempt.topic, *parts])


def decode_attempt(text: str) -> Attempt | None:
    """Decode the text of `encode_attempt`. None if it is anything else."""
    if not re.fullmatch(r"\S+( [AWS][0-9]{2})* [AWS-][0-9]{2}", text):
        return None
    topic, *parts = text.split()
    progress = [
        QuestionProgress("", None, int(n_wrong), int(n_hints), None if end == "-" else QuestionResult(end))
        for end, n_wrong, n_hints in map(tuple, parts)
    ]
    return Attempt(topic, progress)
