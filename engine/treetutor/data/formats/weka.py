"""Weka's ARFF files."""

import re
from typing import Any

import arff
import pyarrow as pa

from treetutor.data.cells import Cells, RawTable, trimmed
from treetutor.data.errors import TableError
from treetutor.data.formats.typed import typed_table
from treetutor.data.limits import check_shape
from treetutor.data.table import Layout

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_COMMENT = re.compile(rf"({_QUOTED})|(?:^|(?<=[\s}}]))%.*")
_DECLARATION = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_FAULTS = {
    arff.BadDataFormat: "does not have one value for each attribute",
    arff.BadNominalValue: "has a value that its attribute does not declare",
    arff.BadNumericalValue: "has something other than a number for a numeric attribute",
    arff.BadAttributeType: "declares a type other than numeric, string, date or a list of values",
    arff.BadAttributeName: "declares a name for the second time",
}


def _simplified(line: str) -> str:
    """Rewrite what Weka accepts and liac-arff does not: late comments, tabs, dates and ranges."""
    line = line.strip()
    if "%" in line:
        line = _COMMENT.sub(lambda found: found[1] or "", line).strip()
    if declared := _DECLARATION.match(line):
        kind = re.sub(r"(?i)^date\b.*", "string", declared[2])
        kind = re.sub(r"(?i)^(real|integer|numeric)\b.*", "numeric", kind)
        return f"@attribute {declared[1]} {kind}"
    return "@relation table" if line.lower().startswith("@relation") else line


def _cells(name: str, kind: str | list[str], values: tuple[Any, ...]) -> Cells:
    if kind == "NUMERIC":
        return Cells(name, pa.array(values, pa.float64()), kind="number", decimal=".")
    text = trimmed(pa.array(values, pa.string()))
    if isinstance(kind, str):
        return Cells(name, text)
    order = trimmed(pa.array(kind, pa.string())).drop_null().unique().to_pylist()
    return Cells(name, text, kind="category", order=tuple(order))


def read_arff(text: str, layout: Layout, notes: tuple[str, ...]) -> RawTable:
    lines = [_simplified(line) for line in re.split(r"\r\n?|\n", text)]
    declared = sum(line.startswith("@attribute") for line in lines)
    check_shape(sum(line[:1] not in "@" for line in lines), declared)
    try:
        content = arff.load(iter(lines))
    except arff.ArffException as error:
        fault = _FAULTS.get(type(error), "does not follow the order @relation, @attribute, @data")
        raise TableError(f"Line {error.line} of this ARFF file {fault}. Correct that line.") from None
    except (ValueError, IndexError):
        raise TableError("This ARFF file has a malformed declaration or value. Save it again.") from None
    columns = zip(content["attributes"], zip(*content["data"], strict=True), strict=False)
    return typed_table([_cells(name, kind, values) for (name, kind), values in columns], layout, notes)
