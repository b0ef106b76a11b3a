"""The files of a worksheet, and of a set of variants."""

import io
import zipfile
from collections.abc import Sequence

import pandas as pd

from treetutor.data.writing import spreadsheet_csv
from treetutor.teaching.exercises import Question
from treetutor.teaching.worksheets.as_html import as_html
from treetutor.teaching.worksheets.as_latex import as_latex
from treetutor.teaching.worksheets.as_moodle import as_moodle
from treetutor.teaching.worksheets.marking_scheme import SCHEME_PATH, VARIANT, MarkingScheme
from treetutor.teaching.worksheets.mixes import Work, parts_of
from treetutor.teaching.worksheets.papers import Paper, key, sheet
from treetutor.text.messages import Message
from treetutor.text.numbers import MINUS

Files = dict[str, bytes]  # by their paths, with / between folders

_ABOUT_THE_SEED = Message(
    "This is the random seed of the set. Do not give it to students, because it also makes every answer key. "
    "To make the set again, use this seed with the same topics, table and version of TreeTutor."
)


def worksheet_files(work: Work, latex: bool = False) -> Files:
    """The sheet, key and table of one worksheet."""
    return {
        **_typeset("sheet", [sheet(work)], latex),
        **_typeset("key", [key(work)], latex),
        **_tables("table", work),
    }


def class_files(variants: Sequence[Work], seed: int, latex: bool = False) -> Files:
    """A class's files: the sheets under students/, all answers under keys/, and the seed in neither."""
    files: Files = {}
    sheets, keys = [], []
    for variant, work in enumerate(variants, 1):
        sheets.append(sheet(work, variant))
        keys.append(key(work, variant))
        folder = f"variant-{variant:0{max(2, len(str(len(variants))))}}"
        files |= _typeset(f"students/{folder}/sheet", sheets[-1:], latex)
        files |= _tables(f"students/{folder}/table", work)
        files |= _typeset(f"keys/{folder}/key", keys[-1:], latex)
    files |= _typeset("students/all-sheets", sheets, latex) | _typeset("keys/all-keys", keys, latex)
    scheme = MarkingScheme.of(variants)
    answers = _answers_frame(scheme)
    files["keys/answers.csv"] = spreadsheet_csv(answers)
    blank = answers[[VARIANT]].reindex(columns=["Name", *answers.columns])
    files["students/responses.csv"] = spreadsheet_csv(blank)
    files["keys/moodle.xml"] = as_moodle(variants)
    files[SCHEME_PATH] = scheme.to_json()
    files["secret-seed.txt"] = f"{seed}\n\n{_ABOUT_THE_SEED}\n".encode()
    return files


def zipped(files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return buffer.getvalue()


def _typeset(stem: str, papers: Sequence[Paper], latex: bool) -> Files:
    files = {f"{stem}.html": as_html(papers).encode()}
    return files | {f"{stem}.tex": as_latex(papers).encode()} if latex else files


def _tables(stem: str, work: Work) -> Files:
    return {
        f"{stem}-{number}.csv" if number else f"{stem}.csv": spreadsheet_csv(exercise.frame)
        for exercise, number in parts_of(work)
    }


def _answers_frame(scheme: MarkingScheme) -> pd.DataFrame:
    """The responses of a class that makes no mistake: a row for each variant, a column for each question."""
    rows = [
        {VARIANT: number, **{letter: _bare_answer(question) for letter, question in questions.items()}}
        for number, questions in enumerate(scheme.variants, 1)
    ]
    return pd.DataFrame(rows, columns=[VARIANT, *scheme.letters])


def _bare_answer(question: Question) -> str:
    return question.answer_text.replace(MINUS, "-") if question.is_numeric else question.answer_text
