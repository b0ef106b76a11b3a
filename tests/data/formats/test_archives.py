import bz2
import gzip
import io
import lzma
import tarfile

import pytest
from pandas.testing import assert_frame_equal

from data.sample_files import HEADER, ROWS, SAILING, delimited, xlsx, xlsx_rows, zipped
from treetutor.data.errors import TableError
from treetutor.data.reader import read_table

CSV = delimited([HEADER, *ROWS]).encode()


def tar():
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w") as archive:
        archive.addfile(tarfile.TarInfo("sailing.csv"))
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(CSV),
        bz2.compress(CSV),
        lzma.compress(CSV),
        zipped({"log/": "", "log/sailing.csv": CSV, "__MACOSX/log/._sailing.csv": "x", ".DS_Store": "x"}),
        zipped({"Index": "x", "sailing.data": CSV, "sailing.names": "x", "README.txt": "x"}),
        zipped({"sailing.xlsx": xlsx({"Data": xlsx_rows([HEADER, *ROWS])})}),
    ],
    ids=["gz", "bz2", "xz", "zip from a Mac", "zip with descriptions", "zipped workbook"],
)
def test_one_packed_table_is_read(content):
    assert_frame_equal(read_table(content).frame, SAILING)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"train.csv": CSV, "test.csv": CSV}), "“train.csv” and “test.csv”. Unpack"),
        (zipped({"slides.pdf": "x"}), "does not hold a table"),
        (gzip.compress(tar()), "Unpack"),
        (gzip.compress(gzip.compress(CSV)), "Unpack"),
        (b"7z\xbc\xaf\x27\x1c" + bytes(30), "Unpack"),
        (gzip.compress(CSV)[:-12], "damaged"),
        (zipped({"sailing.csv": CSV})[:-12], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_any_other_archive_is_refused_with_what_to_do(content, cause):
    with pytest.raises(TableError, match=cause):
        read_table(content)
