"""The files of a worksheet, and of a set of variants."""

import io
import zipfile
from collections.abc import Sequence

from treetutor.data.writing import spreadsheet_csv
from treetutor.teaching.exercises import Exercise
from treetutor.teaching.worksheets.as_html import as_html
from treetutor.teaching.worksheets.as_latex import as_latex
from treetutor.teaching.worksheets.papers import Paper, key, sheet
from treetutor.teaching.worksheets.summary import answers_frame

Files = dict[str, bytes]  # by their paths, with / between folders


def worksheet_files(exercise: Exercise, latex: bool = False) -> Files:
    return {
        **_typeset("sheet", [sheet(exercise)], latex),
        **_typeset("key", [key(exercise, exercise.seed)], latex),
        "table.csv": spreadsheet_csv(exercise.frame),
    }


def class_files(exercises: Sequence[Exercise], seed: int, latex: bool = False) -> Files:
    """Whatever is under students/ can be handed out, and all that holds an answer is under keys/."""
    files: Files = {}
    sheets, keys = [], []
    for variant, exercise in enumerate(exercises, 1):
        sheets.append(sheet(exercise, variant))
        keys.append(key(exercise, seed, variant))
        folder = f"variant-{variant:0{max(2, len(str(len(exercises))))}}"
        files |= _typeset(f"students/{folder}/sheet", sheets[-1:], latex)
        files[f"students/{folder}/table.csv"] = spreadsheet_csv(exercise.frame)
        files |= _typeset(f"keys/{folder}/key", keys[-1:], latex)
    files |= _typeset("students/all-sheets", sheets, latex) | _typeset("keys/all-keys", keys, latex)
    return files | {"keys/answers.csv": spreadsheet_csv(answers_frame(exercises))}


def zipped(files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return buffer.getvalue()


def _typeset(stem: str, papers: Sequence[Paper], latex: bool) -> Files:
    files = {f"{stem}.html": as_html(papers).encode()}
    return files | {f"{stem}.tex": as_latex(papers).encode()} if latex else files
