"""Weka's ARFF files. liac-arff reads them, once each line is spelt in the narrower way that it accepts."""

import re
from collections.abc import Sequence
from typing import Any

import arff
import pandas as pd
import pyarrow as pa

from treetutor.data.cells import RawColumn, RawTable, trimmed
from treetutor.data.errors import Caution, TableError
from treetutor.data.formats.typed import typed_cells, typed_table
from treetutor.data.limits import check_shape
from treetutor.data.table import Layout
from treetutor.text.messages import Message, named, sentences, tr

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_COMMENT = re.compile(rf"({_QUOTED})|(?:^|(?<=[\s}},]))%.*")
_DECLARATION = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_DATE = re.compile(rf"date\b\s*({_QUOTED}|[^\s{{]*)", re.IGNORECASE)
_TEXT = re.compile(r"^(date|string)\b.*", re.IGNORECASE)
_WORD = re.compile(rf"{_QUOTED}|[^ \t,{{}}]+")
_NOT_PLAIN = re.compile(r"[ \t{]|,,|^,|,$")
_WEIGHT = re.compile(r"(?<=.)\{\s*([-+.\deE]+)\s*\}[\s,]*$")
# Stands for a string or a date that a sparse row omits.
_OMITTED = "\uffff"
_ISO_FORMAT = "yyyy-MM-dd'T'HH:mm:ss"
_JAVA_FIELD = re.compile(r"'([^']*)'|([A-Za-z])\2*|%")
_STRPTIME = {
    **{"yy": "%y", "y": "%Y", "MMMM": "%B", "MMM": "%b", "M": "%m", "d": "%d", "EEEE": "%A", "E": "%a"},
    **{"H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p", "Z": "%z", "X": "%z", "%": "%%"},
}
_ERROR_TEXTS = {
    arff.BadDataFormat: Message("It does not have one value for each attribute."),
    arff.BadNominalValue: Message("It has a value that its attribute does not declare."),
    arff.BadNumericalValue: Message("It has something other than a number for a numeric attribute."),
    arff.BadAttributeType: Message(
        "It declares a type other than numeric, string, date or a list of values."
    ),
    arff.BadAttributeName: Message("It declares a name for the second time."),
}


def _line_error(number: int, fault: str) -> TableError:
    return TableError(
        sentences(tr("Line {line:,} of this ARFF file cannot be read.", line=number), fault).text
    )


def _without_comment(line: str) -> str:
    return (_COMMENT.sub(lambda found: found[1] or "", line) if "%" in line else line).strip()


def _unquoted(word: str) -> str:
    return re.sub(r"\\(.)", r"\1", word[1:-1]) if word.startswith(("'", '"')) else word


def _declaration(name: str, kind: str) -> str:
    """An @attribute line without date formats and ranges, and with commas between listed values."""
    if kind.startswith("{"):
        kind = f"{{{','.join(_WORD.findall(kind.rpartition('}')[0]))}}}"
    kind = _TEXT.sub("string", kind)
    kind = re.sub(r"(?i)^(real|integer|numeric)\b.*", "numeric", kind)
    return f"@attribute {name} {kind}"


def _row(line: str, number: int, width: int, text_columns: Sequence[int]) -> str:
    """A data line with single commas. To Weka, any run of commas, spaces and tabs separates two values."""
    if not _NOT_PLAIN.search(line):
        return line
    if "}" in line and (weight := _WEIGHT.search(line)):
        if not re.fullmatch(r"1(\.0*)?", weight[1]):
            weighted = Message(
                "It gives its row the weight {weight}. Remove the weights in braces, or repeat the rows "
                "instead."
            )
            raise _line_error(number, weighted.tr(weight=weight[1]))
        line = line[: weight.start()]
    words = _WORD.findall(line)
    if not line.startswith("{"):
        # Other programs leave a missing value empty, which liac-arff understands.
        return line if len(words) < width == line.count(",") + 1 else ",".join(words)
    if len(words) % 2 or not all(map(str.isdecimal, words[::2])):
        raise _line_error(number, tr("It must hold pairs of a position and a value."))
    values = dict.fromkeys(text_columns, _OMITTED) | dict(zip(map(int, words[::2]), words[1::2], strict=True))
    return f"{{{','.join(f'{position} {value}' for position, value in values.items())}}}"


def _dates(values: Sequence[str | None], java_format: str) -> pa.Array | None:
    """The moments, if the format has a year and a month, and all of the values follow it."""

    def directive(field: re.Match[str]) -> str:
        return field[1] if field[1] is not None else _STRPTIME.get(field[0], _STRPTIME.get(field[0][0], "?"))

    if "M" not in java_format or "y" not in java_format:
        return None
    spelling = _JAVA_FIELD.sub(directive, java_format)
    text = pd.Series(pd.array(list(values), dtype="str"))
    try:
        moments = pd.to_datetime(text.mask(text == _OMITTED), format=spelling, utc=True).dt.tz_localize(None)
    except (ValueError, re.error):
        return None
    if "%y" in spelling:
        moments = moments.mask(moments.dt.year > pd.Timestamp.now().year, moments - pd.DateOffset(years=100))
    return pa.array(moments.mask(text == _OMITTED, pd.Timestamp(0)))


def _cells(name: str, kind: str | list[str], values: Sequence[Any], date_format: str | None) -> RawColumn:
    if kind == "NUMERIC":
        return RawColumn(name, pa.array(values, pa.float64()), kind="number", decimal=".")
    if date_format is not None and (moments := _dates(values, date_format or _ISO_FORMAT)) is not None:
        return typed_cells(name, moments)
    if _OMITTED in values:
        first = next((value for value in values if value not in (None, _OMITTED)), None)
        stand_in = first if date_format is None else None
        values = [stand_in if value == _OMITTED else value for value in values]
    text = trimmed(pa.array(values, pa.string()))
    if isinstance(kind, str):
        return RawColumn(name, text)
    order = trimmed(pa.array(kind, pa.string())).drop_null().unique().to_pylist()
    return RawColumn(name, text, kind="category", order=tuple(order))


def _load(lines: list[str]) -> Any:
    try:
        return arff.load(iter(lines))
    except arff.ArffException as error:
        fault = _ERROR_TEXTS.get(
            type(error), Message("The order must be `@relation`, `@attribute`, `@data`.")
        )
        raise _line_error(error.line, sentences(str(fault), tr("Correct that line.")).text) from None
    except (ValueError, IndexError):
        raise TableError(tr("This ARFF file has an invalid declaration or value. Save it again.")) from None


def read_arff(text: str, layout: Layout, notes: tuple[str, ...], as_in_0_3: bool = False) -> RawTable:
    lines = [_without_comment(line) for line in re.split(r"\r\n?|\n", text)]
    kinds = [declared[2] for line in lines if (declared := _DECLARATION.match(line))]
    check_shape(sum(line[:1] not in "@" for line in lines), len(kinds))
    dates = [None if as_in_0_3 else _DATE.match(kind) for kind in kinds]
    text_columns = [at for at, kind in enumerate(kinds) if _TEXT.match(kind) and not as_in_0_3]
    for index, line in enumerate(lines):
        if not line.startswith("@"):
            lines[index] = _row(line, index + 1, len(kinds), text_columns)
        elif declared := _DECLARATION.match(line):
            lines[index] = _declaration(declared[1], declared[2])
        elif line.lower().startswith("@relation"):
            lines[index] = "@relation table"
    content = _load(lines)
    columns = []
    by_column = zip(*content["data"], strict=True)
    for (name, kind), values, date in zip(content["attributes"], by_column, dates, strict=False):
        columns.append(_cells(name, kind, values, _unquoted(date[1]) if date else None))
        if kind == "STRING" and not date and _OMITTED in values:
            omitted = tr(
                "Some sparse rows omit {column}. As in Weka, they get the column's first value.",
                column=named(name),
            )
            notes = (*notes, Caution(omitted))
    return typed_table(columns, layout, notes)
