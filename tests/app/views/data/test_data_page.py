import json

import pytest

from app_running import choose, press, run_page, said
from treetutor.data.editing.edits import CellEdits, diff_edits, pack, text_rows
from treetutor.data.options import ReadOptions
from treetutor.export.work_file import BuiltIn, Work, work_json
from treetutor_app.state.catalogue import builtin_csv, load_builtin
from treetutor_app.state.sources import File

KOREAN = "날씨,바람,운동\n맑음,약함,예\n맑음,강함,아니오\n비,약함,아니오\n흐림,강함,예\n비,강함,아니오\n"


def chosen(app):
    return app.session_state["link"].values


def upload(app, name, content, where="sidebar"):
    uploader = next(one for one in app.file_uploader if where in one.key)
    return uploader.set_value((name, content, "application/octet-stream")).run()


def without_last_row():
    table, file = load_builtin("playtennis"), File("", builtin_csv("playtennis"))
    return pack(diff_edits(table, file.digest, text_rows(table, CellEdits())[:-1]))


def test_day_can_be_put_back_and_the_edits_stay():
    app = run_page("data", data_tab="columns", edits=without_last_row())
    assert "PlayTennis, edited: 13 rows, 4 attributes" in said(app)
    assert "Mitchell" in said(app)
    assert "PlayTennis, edited: 13 rows, 5 attributes" in said(choose(app, "Use", "As an attribute"))


def test_an_override_that_cannot_be_read_leaves_the_table():
    app = choose(run_page("data", data_tab="columns", column="Outlook"), "Type", "Numbers")
    assert "PlayTennis was not changed. “Outlook” holds no numbers" in said(app)
    assert "14 rows, 4 attributes" in said(app)
    assert "read" not in chosen(app)


def test_the_target_keeps_its_place_when_the_encoding_renames_it():
    app = upload(run_page("data", data_tab="file"), "k.csv", KOREAN.encode("cp949"))
    choose(app, "Target", "바람")
    choose(app, "Encoding", "Simplified Chinese (GB18030)")
    assert chosen(app)["target"] == "바람".encode("cp949").decode("gb18030")
    assert "날씨" not in app.code[0].value
    choose(app, "Encoding", "Korean (CP949)")
    assert chosen(app)["target"] == "바람"
    assert "날씨,바람,운동" in app.code[0].value


def test_a_refused_upload_can_be_given_another_target():
    app = upload(run_page("data"), "sales.csv", b"sold,day\nyes,2024-01-01\nno,2024-01-02\nno,2024-01-03\n")
    assert "holds dates" in said(app)
    assert "PlayTennis: 14 rows" in said(app)
    assert "sales.csv: 3 rows, 1 attribute" in said(choose(app, "Target", "sold"))


def test_a_waiting_link_takes_only_its_own_file_and_reads_it_its_way():
    file = File("k.csv", KOREAN.encode())
    app = run_page("data", data="upload", file=file.digest[:16], name=file.name, target="바람")
    upload(app, "other.csv", b"a,b\nx,y\nz,w\n", "link")
    assert "link was made with a different file" in said(app)
    assert not app.tabs
    upload(app, file.name, file.content, "link")
    assert [box.value for box in app.selectbox if box.label == "Target"] == ["바람"]


@pytest.mark.parametrize("link", [{"edits": "nonsense"}, {"edits": without_last_row(), "data": "watermelon"}])
def test_edits_that_do_not_fit_show_no_table_until_asked(link):
    app = run_page("data", **link)
    assert " edits " in said(app)
    assert not app.tabs
    assert press(app, "Open this table without the link's changes").tabs


def test_a_work_file_brings_back_its_page_edits_and_step():
    choices = {"page": "data", "edits": without_last_row(), "step": "4", "algorithm": "cart"}
    work = work_json(Work(BuiltIn("playtennis"), ReadOptions(), "PlayTennis", choices))
    app = upload(run_page("grow", data="iris"), "work.json", work.encode())
    assert "PlayTennis, edited: 13 rows" in said(app)
    assert (chosen(app)["step"], chosen(app)["algorithm"]) == ("4", "cart")
    assert json.loads(chosen(app)["read"]) == {}


def test_pruning_by_hand_in_a_version_1_work_file_still_applies():
    choices = {"page": "grow", "tab": "rules", "pruning": "none", "cut": "1", "edited": "661b9767"}
    work = work_json(Work(BuiltIn("playtennis"), ReadOptions(), "PlayTennis", choices))
    assert "as 4 rules" in said(upload(run_page("grow", data="iris"), "work.json", work.encode()))
