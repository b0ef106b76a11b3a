"""Reading a table of responses: who answered, on which variant, and what."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from treetutor.data.cells import RawTable
from treetutor.data.errors import TableError, errors_with_layout
from treetutor.data.formats.source import Source, read_raw
from treetutor.data.options import ReadOptions
from treetutor.teaching.worksheets.marking_scheme import VARIANT
from treetutor.text.messages import all_named, named, tr

MOST_RESPONSES = 2000
_VARIANT = re.compile(r"(?:your )?variant(?: number| no\.?)?\W*")
# As the sheets name a variant in Korean, Japanese and Chinese.
_TRANSLATED_VARIANT = re.compile(r"(?:(?:문제지? ?)?유형(?: ?번호)?|バリエーション(?:番号)?|版本号?)\W*")
_VARIANT_NUMBER = re.compile(r"[^\d-]*(?:(?<=\w)-)?(\d{1,6})(?:\.0*)?[^\d]*")
# 1(a), 1a, Q1.a or (a), and after a bracket any title that a form gave the question.
_LETTER = re.compile(r"(?:q|question)? ?(\d{0,2})[ .]*(?:\(?([a-z])\).*|(?<=[\d .])([a-z]))", re.DOTALL)
_NAME = re.compile("name|이름|성명|姓名|氏名|名前")
_ID = re.compile(r"mail|(?:\b|_)id\b|student|matric|학번|메일|学号|學號|邮箱|学籍|メール")
_TIME = re.compile("time|date|타임|시간|时间|時間|タイム|日時")


class Response(NamedTuple):
    """One row. `others` are its cells outside the questions, and `student` those that say whose it is."""

    place: str
    variant: int | None
    answers: dict[str, str]
    others: dict[str, str]
    student: dict[str, str]


def folded(text: str) -> str:
    """The text without differences of case, width or spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def read_responses(
    source: Source, letters: Sequence[str], options: ReadOptions
) -> tuple[list[Response], RawTable]:
    """Read the rows with their cells as typed, and return the table that they come from too."""
    raw = read_raw(source, replace(options, keep_footer=True), [VARIANT, *letters])
    if len(raw.lines) > MOST_RESPONSES:
        raise TableError(tr("Up to {n:,} responses can be marked at a time.", n=MOST_RESPONSES))
    names = [column.name for column in raw.columns]
    with errors_with_layout(raw.layout):
        headings = _headings(names, letters)
    variant = headings.pop(VARIANT)
    others = [name for name in names if name not in headings.values()]
    about = [name for name in others if name != variant]
    identifying = [name for name in about if _NAME.search(folded(name)) or _ID.search(folded(name))]
    identifying = identifying or [name for name in about if not _TIME.search(folded(name))]
    responses = []
    for row, values in enumerate(zip(*(column.values.to_pylist() for column in raw.columns), strict=True)):
        cells = {name: "" if value is None else str(value) for name, value in zip(names, values, strict=True)}
        number = _VARIANT_NUMBER.fullmatch(folded(cells[variant]))
        if any(cells.values()):
            answers = {letter: cells[name] for letter, name in headings.items()}
            kept = {VARIANT if name == variant else name: cells[name] for name in others}
            student = {name: cells[name] for name in identifying if cells[name]}
            responses.append(
                Response(raw.place(row), int(number[1]) if number else None, answers, kept, student)
            )
    return responses, raw


def _headings(names: Sequence[str], letters: Sequence[str]) -> dict[str, str]:
    """Find the column of the variant and of each question."""
    found: dict[str, str] = {}
    for name in names:
        meaning = VARIANT if _VARIANT.fullmatch(folded(name)) else ""
        if parts := _LETTER.fullmatch(folded(name)):
            meaning = f"{parts[1]}({parts[2] or parts[3]})"
            # A sheet with one exercise does not number it.
            meaning = meaning if meaning in letters else meaning.replace("1(", "(")
        if meaning in found:
            both = all_named([found[meaning], name])
            raise TableError(tr("The columns {columns} hold the same thing. Remove one.", columns=both))
        if meaning in (VARIANT, *letters):
            found[meaning] = name
    translated = [name for name in names if _TRANSLATED_VARIANT.fullmatch(folded(name))]
    if len(translated) == 1:
        found.setdefault(VARIANT, translated[0])
    if VARIANT not in found or len(found) < 2:
        raise TableError(
            tr(
                "The responses need the column {variant} and a column for each question, such as {letter}. "
                "Their columns are {columns}.",
                variant=named(VARIANT),
                letter=named(letters[0]),
                columns=all_named(names, 13),
            )
        )
    return found


def repeated_students(responses: Sequence[Response]) -> dict[int, list[int]]:
    """For each row that shares a whole name, an address or a number with others, a few of those others.

    Namesakes are two students if they both give an address or a number, and share none.
    """
    identities = [dict(_identities(response)) for response in responses]
    rows_by_identity = defaultdict(list)
    for row, own in enumerate(identities):
        for identity in own.items():
            rows_by_identity[identity].append(row)
    repeats: dict[int, list[int]] = {}
    for (column, _), rows in rows_by_identity.items():
        if rows[1:] and (column or not all(any(identities[row]) for row in rows)):
            repeats |= {row: [other for other in rows[:4] if other != row] for row in rows}
    return repeats


def _identities(response: Response) -> Iterator[tuple[str, str]]:
    """Yield each address and number with its column's heading, and the whole name with an empty one."""
    cells = {folded(name): folded(cell) for name, cell in response.student.items()}
    numbers = {name: cell for name, cell in cells.items() if _ID.search(name) and not _NAME.search(name)}
    # Microsoft Forms writes this for every address when nobody signs in.
    yield from ((name, cell) for name, cell in numbers.items() if cell != "anonymous")
    if whole_name := "".join(cell for name, cell in cells.items() if name not in numbers):
        yield "", whole_name.replace(" ", "")
