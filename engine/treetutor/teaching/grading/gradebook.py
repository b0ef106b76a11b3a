"""A class's marks, and what the lecturer must look at."""

from collections.abc import Iterator
from typing import NamedTuple

from treetutor.data.formats.source import Source
from treetutor.data.options import ReadOptions
from treetutor.data.table import Layout
from treetutor.teaching.grading.marking import MarkedAnswer, Result, mark_sheet
from treetutor.teaching.grading.responses import Response, read_responses, repeated_students
from treetutor.teaching.worksheets.marking_scheme import VARIANT, MarkingScheme, open_scheme
from treetutor.text.language import using_language
from treetutor.text.messages import all_of, quoted, sentences, tr

_LONGEST_QUOTE = 60


class MarkedResponse(NamedTuple):
    """A response, its marked answers (none if its variant is unknown), and its problems."""

    response: Response
    answers: dict[str, MarkedAnswer]
    problems: list[str]

    @property
    def score(self) -> int | None:
        return sum(one.points or 0 for one in self.answers.values()) if self.answers else None

    @property
    def out_of(self) -> int | None:
        return sum(one.result != Result.DRAWN for one in self.answers.values()) if self.answers else None

    def letters_with(self, result: Result) -> list[str]:
        return [letter for letter, one in self.answers.items() if one.result == result]


class Gradebook(NamedTuple):
    """Every response in order. `notes` and `layout` are about the file as a whole."""

    scheme: MarkingScheme
    rows: list[MarkedResponse]
    notes: tuple[str, ...]
    layout: Layout

    @property
    def to_check(self) -> list[str]:
        problems = (
            f"{', '.join([row.response.place, *row.response.student.values()])}: {problem}"
            for row in self.rows
            for problem in row.problems
        )
        return [*self.notes, *problems]

    @property
    def summary(self) -> str:
        n_marked, n_doubtful = (
            sum(bool(row.answers) for row in self.rows),
            sum(bool(row.problems) for row in self.rows),
        )
        drawn = sorted({letter for row in self.rows for letter in row.letters_with(Result.DRAWN)})
        by_hand = tr(
            "Mark the drawn trees of {questions} by hand. They are not in the scores.",
            questions=all_of(drawn),
        )
        return sentences(
            tr("Responses marked: {n} of {total}.", n=n_marked, total=len(self.rows)),
            tr("Responses for you to check: {n}.", n=n_doubtful),
            by_hand if drawn else "",
        ).text


def grade(homework: Source, responses: Source, options: ReadOptions | None = None) -> Gradebook:
    """Mark a table of responses against a set: its folder, its zip file or its marking.json."""
    scheme = open_scheme(homework)
    read, raw = read_responses(responses, scheme.letters, options or ReadOptions())
    variants, repeats, rows = dict(enumerate(scheme.variants, 1)), repeated_students(read), []
    for place, response in enumerate(read):
        with using_language(scheme.language):
            answers = mark_sheet(variants.get(response.variant or 0, {}), response.answers)
        row = MarkedResponse(response, answers, [])
        others = [read[other].place for other in repeats.get(place, ())]
        rows.append(row._replace(problems=list(_problems(row, others))))
    return Gradebook(scheme, rows, raw.notes, raw.layout)


def _problems(row: MarkedResponse, repeated_at: list[str]) -> Iterator[str]:
    if repeated_at:
        yield tr("The same student seems to have another response: {places}.", places=all_of(repeated_at))
    if not row.answers:
        variant = quoted(row.response.others[VARIANT][:_LONGEST_QUOTE])
        yield tr("The set has no variant {variant}, so nothing was marked.", variant=variant)
        return
    if not any(row.response.answers.values()):
        yield tr("The response has no answers.")
    if missing := row.letters_with(Result.NO_COLUMN):
        yield tr("The table has no column for {questions}.", questions=all_of(missing, len(missing)))
    for letter, typed in row.response.answers.items():
        if typed and letter not in row.answers:
            yield tr("There is an answer to {question}, which this variant does not have.", question=letter)
    for letter in row.letters_with(Result.UNREADABLE):
        one = row.answers[letter]
        yield tr(
            "The answer {typed} to {question} could not be read, and has no mark. The key has {answer}.",
            typed=quoted(one.typed[:_LONGEST_QUOTE]),
            question=letter,
            answer=quoted(one.question.answer_text),
        )
