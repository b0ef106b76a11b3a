"""The files that marking gives: the marks, a feedback page for each student, and the class's slips."""

import re
from collections import Counter

import pandas as pd

from treetutor.data.writing import spreadsheet_csv
from treetutor.teaching.grading.gradebook import Gradebook, MarkedResponse
from treetutor.teaching.grading.marking import Result
from treetutor.teaching.worksheets.as_html import as_html
from treetutor.teaching.worksheets.files import Files
from treetutor.teaching.worksheets.papers import Block, Paper, SolvedQuestion, right_answers
from treetutor.text.language import using_language
from treetutor.text.markup import TableRow, heading, joined, lines, paragraph, strong, table
from treetutor.text.messages import quoted, rich, sentences, tr

_LONGEST_NAME = 40


def grading_files(gradebook: Gradebook) -> Files:
    """marks.csv, slips.csv, report.html and the pages under feedback/, by their paths."""
    paths = [_feedback_path(number, row) for number, row in enumerate(gradebook.rows, 1)]
    with using_language(gradebook.scheme.language):
        pages = {
            path: as_html([_feedback(row)]).encode()
            for path, row in zip(paths, gradebook.rows, strict=True)
            if path
        }
    slips = _commonest_slips(gradebook)
    return {
        "marks.csv": spreadsheet_csv(_marks(gradebook, paths)),
        "slips.csv": spreadsheet_csv(slips),
        "report.html": as_html([_report(gradebook, slips)]).encode(),
        **pages,
    }


def _feedback_path(number: int, row: MarkedResponse) -> str:
    name = "-".join(re.findall(r"\w+", " ".join([f"{number:03}", *row.response.student.values()])))
    return f"feedback/{name[:_LONGEST_NAME]}.html" if row.answers else ""


def _marks(gradebook: Gradebook, paths: list[str]) -> pd.DataFrame:
    rows, letters = [], gradebook.scheme.letters
    for row, path in zip(gradebook.rows, paths, strict=True):
        own = {
            "score": row.score,
            "out_of": row.out_of,
            **{letter: row.answers[letter].points if letter in row.answers else None for letter in letters},
            "by_hand": " ".join(row.letters_with(Result.DRAWN)),
            "to_check": sentences(*row.problems).text,
            "feedback": path,
        }
        passed = {
            f"{name} (response)" if name in own else name: cell for name, cell in row.response.others.items()
        }
        rows.append({name: "" if cell is None else str(cell) for name, cell in (passed | own).items()})
    return pd.DataFrame(rows)


def _commonest_slips(gradebook: Gradebook) -> pd.DataFrame:
    """A row for each slip on each question, the commonest first, with one student's feedback on it."""
    rows = []
    for letter in gradebook.scheme.letters:
        slips = [
            slip for row in gradebook.rows if letter in row.answers for slip in row.answers[letter].slips
        ]
        messages = {slip.name: slip.message.text for slip in slips}
        counts = Counter(slip.name for slip in slips).most_common()
        rows += [(letter, name, count, messages[name]) for name, count in counts]
    return pd.DataFrame(rows, columns=["question", "slip", "students", "feedback"])


def _report(gradebook: Gradebook, slips: pd.DataFrame) -> Paper:
    blocks: list[Block] = [paragraph(gradebook.summary)]
    if to_check := gradebook.to_check:
        blocks += [heading(tr("To check")), *map(paragraph, to_check)]
    rows = []
    for letter in gradebook.scheme.letters:
        points = [row.answers[letter].points for row in gradebook.rows if letter in row.answers]
        found = slips[slips["question"] == letter]
        named_slips = (
            paragraph(strong(f"{n} × "), text)
            for n, text in zip(found["students"], found["feedback"], strict=True)
        )
        if n_marked := len(points) - points.count(None):
            rows.append(TableRow([letter, f"{points.count(1)}/{n_marked}", joined(named_slips)]))
    header = [tr("Question"), tr("Marks"), tr("Commonest mistakes")]
    return Paper(tr("Marking report"), "", (), [*blocks, table(header, rows)])


def _feedback(row: MarkedResponse) -> Paper:
    score = rich("Score: **{score} of {total}**", score=row.score or 0, total=row.out_of or 0)
    blocks: list[Block] = [paragraph(", ".join(row.response.student.values())), paragraph(score)]
    if any(one.points is None for one in row.answers.values()):
        blocks.append(paragraph(tr("The score does not include the answers that are marked by hand.")))
    for letter, one in row.answers.items():
        question = one.question
        echo = tr("You answered {answer}.", answer=quoted(one.typed)) if one.typed else ""
        working = question.working
        if one.result != Result.RIGHT:
            working = lines(paragraph(rich("**Answer: {answer}**", answer=right_answers(question))), working)
        prompt = paragraph(joined([strong(letter), question.prompt], " "))
        blocks.append(SolvedQuestion(prompt, sentences(echo, one.message), working))
    return Paper(tr("Feedback"), tr("Variant {number}", number=row.response.variant or 0), (), blocks)
