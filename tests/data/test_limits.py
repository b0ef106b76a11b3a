import gzip
import io

import numpy as np
import pyarrow as pa
import pyarrow.parquet
import pytest

from data.sample_files import HEADER, ROWS, column_file, delimited, ods, ods_rows, xlsx, xlsx_rows, zipped
from treetutor.data import limits
from treetutor.data.errors import TableError
from treetutor.data.options import ReadOptions
from treetutor.data.reader import read_table

TABLE = [HEADER, *ROWS]


def wide(columns):
    return delimited([[f"x{n}" for n in range(columns)], [1] * columns, [0] * columns]).encode()


def far_xlsx_cell(letters, row):
    return xlsx({"Data": xlsx_rows(TABLE) + f'<row r="{row}"><c r="{letters}{row}"><v>1</v></c></row>'})


def repeated_ods_cell(rows, columns, text="x"):
    return ods(
        ods_rows(TABLE) + f'<table:table-row table:number-rows-repeated="{rows}">'
        f'<table:table-cell table:number-columns-repeated="{columns}" office:value-type="string">'
        f"<text:p>{text}</text:p></table:table-cell></table:table-row>"
    )


def one_long_text_in_every_xlsx_cell():
    rows = "".join(f'<row r="{n}"><c r="A{n}" t="s"><v>0</v></c></row>' for n in range(1, 40_000))
    return xlsx({"Data": rows}, parts={"xl/sharedStrings.xml": f"<sst><si><t>{'x' * 32_000}</t></si></sst>"})


def one_text_in_every_parquet_row(rows, text):
    column = pa.DictionaryArray.from_arrays(np.zeros(rows, np.int32), [text])
    content = io.BytesIO()
    pyarrow.parquet.write_table(pa.table({"a": column, "b": column}), content, store_schema=False)
    return content.getvalue()


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: b"a,b\n" + b"1,p\n" * 1_000_001, "1,000,000 rows"),
        (lambda: b"a,b\n" + b'1,"p"\n' * 1_001_000, "1,000,000 rows"),
        (lambda: wide(2_001), "2,000 columns"),
        (lambda: wide(1_000) + b"1\n\n" * 30_000, "50,000,000 cells"),
        (lambda: far_xlsx_cell("XFD", 1_048_576), "2,000 columns"),
        (lambda: far_xlsx_cell("A", 1_048_576), "1,000,000 rows"),
        (lambda: far_xlsx_cell("ZZ", 900_000), "50,000,000 cells"),
        (lambda: gzip.compress(bytes(limits.MEGABYTE)) * 201, "200 MB"),
        (lambda: zipped({"a.csv": bytes(limits.MAX_FILE_BYTES + 1)}), "200 MB"),
        (one_long_text_in_every_xlsx_cell, "1,000 MB"),
        (lambda: repeated_ods_cell(900_000, 1_000), "50,000,000 cells"),
        (lambda: repeated_ods_cell(100_000, 10, "x" * 5_000), "1,000 MB"),
        (lambda: one_text_in_every_parquet_row(1_000_001, "x"), "1,000,000 rows"),
        (lambda: one_text_in_every_parquet_row(100_000, "x" * 20_000), "1,000 MB"),
    ],
)
def test_a_table_past_a_limit_is_refused_by_name(make, limit):
    with pytest.raises(TableError, match=limit):
        read_table(make())


def test_a_file_over_200_mb_is_refused(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(TableError, match="200 MB"):
        read_table(tmp_path / "big.csv")


def test_a_table_at_the_limit_is_read():
    assert read_table(wide(2_000)).frame.shape == (2, 2_000)
    table = read_table(b"a,b\n" + b"1,p\n2,q\n" * 500_000 + b",\n" * 48_000)
    assert (len(table.frame), table.X["a"].sum()) == (1_000_000, 1_500_000)


def test_too_many_categories_are_set_aside_and_refused_if_insisted_on():
    assert "value" in read_table(column_file([f"c{n}" for n in range(1_000)] * 5)).X
    content = column_file([f"c{n}" for n in range(1_001)] * 3)
    assert "1,000 categories" in read_table(content).column("value").why_set_aside
    with pytest.raises(TableError, match="1,000 categories"):
        read_table(content, options=ReadOptions().with_column("value", used=True))
