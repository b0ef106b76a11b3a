"""A work file reopens as it was."""

import json
from pathlib import Path

import pytest

from treetutor.data.options import Block, ReadOptions
from treetutor.data.reader import read_table
from treetutor.data.saved_reading import SavedReading
from treetutor.export.saved.document import SavedFileError
from treetutor.export.work_file import BuiltIn, SecondUpload, Upload, Work, open_work, work_json

SAMPLE = Path(__file__).parent / "version_1" / "work.json"
OPTIONS = ReadOptions(encoding="cp949", header=1).with_column("날씨", used=True, order=("비", "맑음"))


@pytest.mark.parametrize("table", [BuiltIn("playtennis"), Upload('날씨 "a".xlsx', bytes(range(256)) * 3)])
def test_work_reopens_as_it_was(table):
    work = Work(table, OPTIONS, "<b>\n", {"page": "prune", "step": "12"})
    assert open_work(work_json(work).encode()) == work


def test_both_files_keep_their_readings_apart_from_their_overrides():
    pinned = ReadOptions(header=2, block=Block(3, 9, 1, 2)).with_column("a", markers_as_labels=())
    second = SecondUpload("새.csv", bytes(range(256)), OPTIONS, pinned)
    whole = Work(BuiltIn("iris"), OPTIONS, second_file=second, reading=SavedReading("b", pinned))
    assert open_work(work_json(whole).encode()) == whole


def test_the_version_1_sample_still_opens():
    work = open_work(SAMPLE)
    assert (work.table.name, work.settings) == ("날씨.csv", {"page": "grow", "step": "3"})
    table = read_table(work.table.content, work.target, options=work.options)
    assert list(table.X["날씨"].cat.categories) == ["비", "맑음"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 7}, "version 7.*Upgrade"),
        ({"format": "treetutor-model"}, "saved model.*treetutor predict"),
        ({"table": {}}, "built in or a named file"),
        ({"table": {"built_in": "iris", "name": "a", "base64": ""}}, "built in or a named file"),
        ({"table": {"name": "a", "base64": "not base 64!"}}, "base64"),
        ({"settings": {"step": 3}}, "settings.step"),
        ({"settings": {str(number): "" for number in range(1_001)}}, "at most"),
        ({"options": {"header": "one"}}, "options.header"),
        ({"options": {"columns": [{"name": "a", "kind": "colour"}]}}, "kind"),
        ({"second_file": {"name": "a", "options": {}}}, "second_file.base64"),
        ({"options": {"surprise": 1}}, "surprise"),
        ({"version": 3, "reading": {"pinned": {"block": 1}}}, "reading.pinned.block"),
    ],
)
def test_damage_is_named(change, message):
    document = json.loads(SAMPLE.read_text(encoding="utf-8")) | change
    with pytest.raises(SavedFileError, match=message):
        open_work(json.dumps(document).encode())
