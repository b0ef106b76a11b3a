"""Work files and links give the table that they were saved with, whatever the reader would now decide.

Beside each of release 0.3.0's work files is a CSV of the table that that release showed for it.
"""

import json
from pathlib import Path

import pytest

from app_running import choose, go_to, press, run_page, upload, with_choices, words_on
from treetutor.data.options import ReadOptions
from treetutor.export.work_file import open_work
from treetutor_app.state.sources import File
from treetutor_app.widgets import saving, work_files

SAVED = Path(__file__).parents[2] / "export"
# The target and the attributes, as release 0.3.0 gave them.
AS_RELEASED = {
    "version_1/last-column-work": ("remark", ["share", "price", "born", "bought"]),
    "version_1/first-sheet-work": ("play", ["sky"]),
    "version_1/margins-work": ("play", ["sky", "heat", "Column 4"]),
    "version_1/garbled-work": ("Âåòåð", ["Íåáî", "Ïîõîä"]),
    "version_2/percentages-work": ("bought", ["share", "price"]),
}
SIZES = "size,grade,share,sold\n1,b,10%,no\n2,a,35%,no\n2,b,60%,yes\n3,a,80%,yes\n3,a,15%,no\n1,b,90%,yes\n"


@pytest.fixture
def shown(monkeypatch):
    """The source that the page drawn last would save, and the work file that it would give."""

    class Shown:
        def note(self, source):
            self.source, self.work = source, work_files.work_file(source)
            return str

    monkeypatch.setattr(saving, "work_file", (found := Shown()).note)
    return found


def link_of(app):
    return app.session_state["link"].values


def opened(content):
    return upload(run_page(), "work.json", content)


def assert_as_released(table, name):
    assert (table.target, list(table.X)) == AS_RELEASED[name]
    assert table.frame.to_csv(index=False) == (SAVED / f"{name}.csv").read_text("utf-8")


@pytest.mark.parametrize("name", AS_RELEASED)
def test_released_work_gives_its_table_and_so_does_that_work_saved_again(name, shown):
    content = (SAVED / f"{name}.json").read_bytes()
    for _ in range(2):
        shown.source = None
        opened(content)
        assert_as_released(shown.source.read(), name)
        assert shown.source.options == ReadOptions()
        content = shown.work()
        assert json.loads(content)["version"] == 3


@pytest.mark.parametrize("name", AS_RELEASED)
def test_a_released_link_gives_its_table(name, shown):
    work = open_work(SAVED / f"{name}.json")
    file = File(work.table.name, work.table.content)
    link = {"data": "upload", "file": file.digest[:16], "name": file.name} | dict(work.settings)
    app = run_page(**link, **({"target": work.target} if work.target else {}))
    upload(app, file.name, file.content, "link")
    assert_as_released(shown.source.read(), name)


def test_a_new_link_is_read_by_the_new_rules(shown):
    link = link_of(upload(run_page("predict", predict_tab="save"), "sizes.csv", SIZES))
    upload(run_page("predict", **link), "sizes.csv", SIZES, "link")
    assert shown.source.read().frame["share"].max() == 0.9


def test_a_released_second_file_keeps_its_sheet_and_its_scale(shown):
    content = (SAVED / "version_2/percentages-work.json").read_bytes()
    for _ in range(2):
        app = with_choices(opened(content), predict_tab="second")
        predicted = app.dataframe[0].value
        assert predicted.iloc[:, 0].tolist() == ["no", "yes", "yes"]
        assert predicted.iloc[:, 3].tolist() == [30, 80, 60]
        with_choices(app, predict_tab="save")
        content = shown.work()


def test_the_version_3_sample_opens_as_it_was_saved(shown):
    opened((SAVED / "version_3/work.json").read_bytes())
    table = shown.source.read()
    assert (table.target, list(table.X)) == ("sold", ["size", "share"])
    assert table.frame["share"].tolist() == [0.1, 0.35, 0.6, 0.8, 0.15, 0.9]


def test_work_that_the_reader_agrees_with_pins_nothing(shown):
    before = dict(link_of(upload(run_page("data", data_tab="download"), "sizes.csv", SIZES)))
    assert link_of(opened(shown.work())) == before


@pytest.fixture
def read_otherwise(shown):
    """Work from a reader that took sizes for categories and 10% for 10, whose user set the grade aside."""
    app = upload(run_page("data", data_tab="columns", column="grade"), "sizes.csv", SIZES)
    with_choices(choose(with_choices(app, column="grade"), "Use", "Not used"), data_tab="download")
    work = json.loads(shown.work())
    columns = {column["name"]: column for column in work["reading"]["pinned"]["columns"]}
    columns["size"] |= {"kind": "category", "order": ["3", "2", "1"]}
    columns["share"] |= {"percent_scale": 100}
    return opened(json.dumps(work))


def table_after(app, shown):
    with_choices(app, data_tab="download")
    return shown.source.read()


def test_a_later_reader_cannot_change_saved_work_or_its_link(read_otherwise, shown):
    linked = upload(run_page("data", **link_of(read_otherwise)), "sizes.csv", SIZES, "link")
    for app in (read_otherwise, linked):
        table = table_after(app, shown)
        assert (table.column("size").labels, table.frame["share"].max()) == (("3", "2", "1"), 90)
        assert json.loads(link_of(app)["read"]) == {"columns": [{"name": "grade", "used": False}]}


def test_overrides_can_be_withdrawn_and_made_over_what_is_pinned(read_otherwise, shown):
    app = choose(with_choices(read_otherwise, data_tab="columns", column="grade"), "Use", "Automatic")
    assert list(table_after(app, shown).X) == ["size", "grade", "share"]
    choose(with_choices(app, data_tab="columns", column="size"), "Type", "Numbers")
    assert table_after(app, shown).frame[["size", "share"]].max().tolist() == [3, 90]


def test_the_old_target_becomes_an_attribute_over_what_is_pinned(read_otherwise, shown):
    table = table_after(choose(read_otherwise, "Target", "size"), shown)
    assert (list(table.X), table.frame["share"].max()) == (["share", "sold"], 90)


def test_garbled_work_keeps_its_target_under_the_newest_rules(shown):
    app = go_to(opened((SAVED / "version_1/garbled-work.json").read_bytes()), "data")
    assert table_after(press(app, "Use the newest rules"), shown).target == "Ветер"


def test_saved_work_can_be_read_afresh(read_otherwise, shown):
    assert "rules from when it was saved" in " ".join(words_on(read_otherwise))
    press(read_otherwise, "Use the newest rules")
    table = table_after(read_otherwise, shown)
    assert (list(table.X), table.frame["share"].max()) == (["size", "share"], 0.9)
