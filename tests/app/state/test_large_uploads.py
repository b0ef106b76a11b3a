"""What a large upload starts on, and work that is saved and opened again."""

import json
from pathlib import Path

import pytest

from app_running import go_to, open_share_menu, run_page, said, upload, with_choices
from treetutor.export.work_file import open_work
from treetutor_app.widgets import saving, work_files

SAVED = Path(__file__).parents[2] / "export"
LARGE = open_work(SAVED / "version_1" / "large-upload-work.json").table.content.replace(b"45000", b"")
SMALL = b"\n".join(LARGE.splitlines()[:30])
START = {"algorithm": "cart", "max_depth": "7", "pruning": "cost_complexity"}
HELD_OUT = {"split": "random", "validation": "0"}
NAMING_THE_TABLE = {"data", "file", "name", "target", "read", "reader", "pinned"}


def choices(app):
    values = app.session_state["link"].values
    return {name: text for name, text in values.items() if name not in {*NAMING_THE_TABLE, "start"}}


@pytest.fixture
def save(monkeypatch):
    """The work file that the button drawn last would give."""
    writers = []
    monkeypatch.setattr(
        saving, "work_file", lambda source: writers.append(work_files.work_file(source)) or str
    )
    return lambda: writers[-1]()


def test_a_large_upload_starts_on_a_pruned_tree_and_a_small_one_after_it_on_id3():
    app = upload(run_page(), "large.csv", LARGE)
    assert choices(app) == START | HELD_OUT
    assert "starts with a pruned CART tree of maximum depth 7. On 150 test rows" in said(app)
    assert choices(upload(app, "small.csv", SMALL)) == {}
    assert "starts with" not in said(app)


def test_what_was_changed_since_outlives_the_table():
    app = with_choices(upload(run_page(), "large.csv", LARGE), algorithm="c45")
    assert "starts with" not in said(app)
    assert choices(upload(app, "small.csv", SMALL)) == {"algorithm": "c45"}


@pytest.mark.parametrize(
    ("own", "added"),
    [({"algorithm": "id3"}, {}), ({"max_depth": "2"}, {}), ({"split": "random", "validation": "10"}, START)],
)
def test_a_choice_already_made_is_respected(own, added):
    assert choices(upload(run_page(**own), "large.csv", LARGE)) == own | added


def test_a_pages_own_example_is_no_choice():
    assert choices(upload(run_page("prune"), "large.csv", LARGE)).items() >= START.items()
    after_a_step = go_to(with_choices(run_page("prune"), prune_step="2"), "grow")
    assert choices(upload(after_a_step, "large.csv", LARGE)).items() >= START.items()


def test_the_start_is_offered_to_a_sprawling_tree(monkeypatch):
    monkeypatch.setattr("treetutor_app.state.large_table_defaults.MOST_LEAVES", 20)
    app = upload(run_page(criterion="gini"), "large.csv", LARGE)
    next(button for button in app.button if button.label == "Use that tree").click().run()
    assert choices(app) == START | HELD_OUT


def test_a_link_without_settings_gains_none_from_its_file():
    linked = upload(run_page(), "large.csv", LARGE).session_state["link"].values
    app = run_page(**{name: text for name, text in linked.items() if name in NAMING_THE_TABLE})
    assert choices(upload(app, "large.csv", LARGE, "link")) == {}


@pytest.mark.parametrize("name", ["large-upload-work.json", "predict-work.json"])
def test_version_1_work_opens_and_is_saved_again_as_it_was(name, save, monkeypatch):
    if name == "large-upload-work.json":
        open_share_menu(monkeypatch)
    content = (SAVED / "version_1" / name).read_bytes()
    upload(upload(run_page(), "large.csv", LARGE), name, content)
    before, after = open_work(content), open_work(save().encode())
    assert (after.table, after.options, after.settings) == (before.table, before.options, before.settings)


def test_the_second_file_is_saved_with_its_way_of_reading(save):
    app = upload(run_page("predict", data="temperature"), "new.csv", "Temperature\n40\n6O\n72\n", "second")
    next(button for button in app.button if "as missing" in button.label).click().run()
    predicted = app.dataframe[0].value.iloc[:, 0].tolist()
    assert predicted[::2] == ["No", "Yes"]
    assert "the second file, “new.csv”" in said(with_choices(app, predict_tab="save"))
    work = save()
    for content in (work, (SAVED / "version_2" / "work.json").read_bytes()):
        reopened = with_choices(upload(run_page(), "work.json", content), predict_tab="second")
        assert reopened.dataframe[0].value.iloc[:, 0].tolist() == predicted


def test_the_second_file_stays_out_of_another_tables_work_and_of_one_too_large(save, monkeypatch):
    app = upload(run_page("predict", data="temperature"), "new.csv", "Temperature\n40\n", "second")
    with_choices(app, predict_tab="save", data="iris")
    assert "second_file" not in json.loads(save())
    monkeypatch.setattr(work_files, "MOST_BYTES_OF_FILES", 10)
    assert "“new.csv”, is too large" in said(with_choices(app, data="temperature"))
    assert "second_file" not in json.loads(save())


def test_a_grid_is_sent_only_the_labels_of_its_own_rows():
    rows = "".join(f"C{number:05},{number % 7},{'pq'[number % 7 > 2]}\n" for number in range(900))
    app = upload(run_page("data"), "customers.csv", "id,x,y\n" + rows)
    assert len(app.dataframe[0].value.iloc[:, 0].cat.categories) == 200
