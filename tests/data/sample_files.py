"""Small files for the reader's tests, built in memory."""

import csv
import io
import zipfile
from xml.sax.saxutils import escape

import pandas as pd

from treetutor.data.options import ReadOptions
from treetutor.data.reader import read_table

HEADER = ["sky", "wind", "crew", "sails"]
ROWS = [
    ["clear", 12.5, 3, "yes"],
    ["light rain", 30.25, 2, "no"],
    ["clear", 8.0, 4, "yes"],
    ["fog", 3.5, 2, "no"],
    ["light rain", 11.0, 4, "yes"],
    ["fog", 21.75, 3, "no"],
    ["clear", 28.5, 2, "no"],
    ["fog", 9.25, 4, "yes"],
]
SAILING = pd.DataFrame(
    {
        "sky": pd.Categorical([row[0] for row in ROWS], ["clear", "light rain", "fog"]),
        "wind": [row[1] for row in ROWS],
        "crew": [float(row[2]) for row in ROWS],
        "sails": pd.Categorical([row[3] for row in ROWS], ["yes", "no"]),
    }
)


def delimited(rows, separator=",", **style):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **{"lineterminator": "\n", **style}).writerows(rows)
    return text.getvalue()


def read_text(text, target=None, **options):
    return read_table(text.encode(), target, options=ReadOptions(**options))


def column_file(cells, separator=",", name="value"):
    """A file with these cells in its second column, between an attribute and a target."""
    rows = [["uv"[row % 3 == 0], cell, "pq"[row % 2]] for row, cell in enumerate(cells)]
    return delimited([["other", name, "class"], *rows], separator).encode()


def read_column(cells, separator=",", **overrides):
    options = ReadOptions().with_column("value", **overrides)
    return read_table(column_file(cells, separator), options=options).frame["value"]


def with_gaps(values):
    return [None if pd.isna(value) else value for value in values]


def zipped(parts):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as package:
        for path, part in parts.items():
            package.writestr(path, part)
    return content.getvalue()


def xlsx_rows(rows):
    def cell(value, address):
        if isinstance(value, str):
            return f'<c r="{address}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f'<c r="{address}" t="{"b" if isinstance(value, bool) else "n"}"><v>{value + 0}</v></c>'

    return "".join(
        f'<row r="{number}">'
        + "".join(cell(value, f"{chr(65 + at)}{number}") for at, value in enumerate(row) if value is not None)
        + "</row>"
        for number, row in enumerate(rows, 1)
    )


def xlsx(sheets, after_rows="", parts=None):
    """`sheets` maps a name to the XML of its rows."""
    schemas = "http://schemas.openxmlformats.org"
    main = f'xmlns="{schemas}/spreadsheetml/2006/main"'
    links = f"{schemas}/officeDocument/2006/relationships"

    def relationships(entries):
        body = "".join(
            f'<Relationship Id="{id_}" Type="{links}/{kind}" Target="{to}"/>' for id_, kind, to in entries
        )
        return f'<Relationships xmlns="{schemas}/package/2006/relationships">{body}</Relationships>'

    numbered = list(enumerate(sheets, 1))
    listing = "".join(f'<sheet name="{name}" sheetId="{n}" r:id="r{n}"/>' for n, name in numbered)
    return zipped(
        {
            "_rels/.rels": relationships([("r1", "officeDocument", "xl/workbook.xml")]),
            "xl/workbook.xml": f'<workbook {main} xmlns:r="{links}"><sheets>{listing}</sheets></workbook>',
            "xl/_rels/workbook.xml.rels": relationships(
                (f"r{n}", "worksheet", f"worksheets/{n}.xml") for n, _ in numbered
            ),
            **{
                f"xl/worksheets/{n}.xml": f"<worksheet {main}><sheetData>{sheets[name]}</sheetData>"
                f"{after_rows}</worksheet>"
                for n, name in numbered
            },
            **(parts or {}),
        }
    )


def ods_rows(rows):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        if isinstance(value, int | float):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        return f'<table:table-cell office:value-type="date" office:date-value="{value.isoformat()}"/>'

    return "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)


def ods(rows_xml):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Data">{rows_xml}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )
