"""What an upload is met with: its target, its encoding, its cautions, and the start that suits its size."""

import gzip
import io
import random
import zipfile
from pathlib import Path

import openpyxl
import pytest

from app_running import run_page, said, upload
from treetutor.data.errors import Caution
from treetutor_app.widgets.upload.reading_summary import split_notes

START = {"algorithm": "cart", "max_depth": "7", "pruning": "cost_complexity", "split": "random"}
VOYAGE = "Survived,Age,Port\n" + "".join(f"{n % 2},{20 + n % 17},{'SCQ'[n % 3]}\n" for n in range(40))
HIKE = "Небо;Ветер;Поход\nтучи;тихо;да\nтучи;сильно;нет\nясно;тихо;да\nясно;сильно;да\n"


def customers(n_rows):
    """Only a fifth of them have a plan."""
    draw = random.Random(0).choice
    rows = [[draw(range(50)), draw("ab") if n % 5 == 0 else None, draw("yn")] for n in range(n_rows)]
    return [["calls", "plan", "left"], *rows]


def as_csv(rows):
    return "".join(",".join("" if cell is None else str(cell) for cell in row) + "\n" for row in rows)


def as_workbook(**sheets):
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def link_of(app):
    return app.session_state["link"].values


def has_start(app):
    found = {name: text for name, text in link_of(app).items() if name in START}
    assert found in (START, {})
    return bool(found)


def box(app, label):
    return next(one for one in app.selectbox if one.label == label)


def click(app, text):
    return next(button for button in app.button if text in button.label).click().run()


@pytest.mark.parametrize("page", ["grow", "data", "prune", "predict", "compare", "build", "adaboost"])
def test_an_assumed_target_is_said_and_one_click_takes_a_likelier_one(page):
    app = upload(run_page(page), "voyage.csv", VOYAGE)
    assert box(app, "Column to predict").value == "Port"
    assert "This is only a guess. More likely:" in said(app)
    assert box(click(app, "Survived"), "Column to predict").value == "Survived"
    assert "assumed" not in said(app)
    assert "Column to predict:" not in said(click(app, "Close"))
    assert box(app, "Target").value == "Survived"


def test_a_link_is_not_asked_about_its_target_again():
    app = run_page(**link_of(upload(run_page(), "voyage.csv", VOYAGE)))
    assert "Column to predict:" not in said(upload(app, "voyage.csv", VOYAGE, "link"))


def test_an_override_leaves_an_assumed_target_where_it_is():
    dated = "size,sold,day\n1,yes,2024-01-01\n1,no,2024-01-02\n2,no,2024-01-03\n2,no,2024-01-03\n"
    app = upload(run_page("data"), "sales.csv", dated)
    assert box(app, "Column to predict").value == "sold"
    assert box(box(app, "Task").set_value(1).run(), "Column to predict").value == "sold"


def test_rows_left_out_are_said_above_the_page():
    app = (
        box(upload(run_page(), "c.csv", as_csv(customers(100))), "Column to predict").set_value("plan").run()
    )
    assert "80 rows" in " ".join(one.proto.body for one in app.main.get("html"))


def test_no_caution_is_folded_away():
    cautions = [Caution(letter) for letter in "abc"]
    assert split_notes([*cautions, "d"], 2) == (cautions, ["d"])
    assert split_notes([cautions[0], "d", "e"], 2) == (["a", "d"], ["e"])


def test_one_click_chooses_an_encoding_by_its_headings_and_the_target_keeps_its_place():
    app = (
        box(upload(run_page(), "hike.csv", HIKE.encode("cp1251")), "Column to predict").select_index(1).run()
    )
    assert box(click(app, "Íåáî, Âåòåð"), "Column to predict").value == "Âåòåð"
    assert box(click(app, "Небо, Ветер, Поход"), "Column to predict").value == "Ветер"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_needs_no_choice_of_encoding(encoding):
    assert "not Unicode" not in said(upload(run_page(), "hike.csv", HIKE.encode(encoding)))


def test_a_second_file_has_the_choice_of_encoding_also_while_it_is_refused():
    app = click(upload(run_page("predict"), "hike.csv", HIKE), "Close")
    upload(app, "new.csv", HIKE.encode("cp1251"), "second")
    assert "has no column" in said(click(app, "Western"))
    assert "new.csv: 4 rows predicted" in said(click(app, "Cyrillic"))


def test_the_start_comes_and_goes_with_the_target():
    app = upload(run_page(), "c.csv", as_csv(customers(600)))
    assert has_start(app)
    assert not has_start(box(app, "Column to predict").set_value("plan").run())
    assert has_start(box(app, "Column to predict").set_value("left").run())
    assert "On 150 test rows" in said(app)


def test_the_start_comes_and_goes_with_the_sheet():
    app = upload(run_page(), "c.xlsx", as_workbook(All=customers(600), Some=customers(40)))
    assert not has_start(box(app, "Sheet").set_value("Some").run())
    assert has_start(box(app, "Sheet").set_value("All").run())


def test_the_start_comes_and_goes_with_the_header():
    app = upload(run_page("data", data_tab="file"), "c.csv", as_csv(customers(500)))
    assert not has_start(box(app, "Header").set_value(box(app, "Header").options.index("Line 2")).run())
    assert has_start(box(app, "Header").set_value(0).run())


def test_the_start_comes_with_the_answer_to_a_question():
    rows = [["day", "left"], *([f"0{n % 9 + 1}/02/2024", "yn"[n % 2]] for n in range(600))]
    app = upload(run_page(), "days.csv", as_csv(rows))
    assert not has_start(app)
    assert has_start(click(app, "Day first"))
    assert "Column to predict:" in said(app)


def test_a_large_link_without_the_start_is_not_given_it_by_another_target():
    content = as_csv(customers(600))
    link = link_of(upload(run_page(), "c.csv", content))
    app = run_page(**{name: link[name] for name in ("data", "file", "name", "reader")})
    assert not has_start(box(upload(app, "c.csv", content, "link"), "Target").set_value("calls").run())


def test_a_choice_of_algorithm_outlives_a_change_of_target():
    app = upload(run_page(algorithm="c45"), "c.csv", as_csv(customers(600)))
    for target in ("plan", "left"):
        assert link_of(box(app, "Column to predict").set_value(target).run())["algorithm"] == "c45"


@pytest.mark.parametrize(
    ("name", "place"), [("m.json", "sidebar"), ("m.txt", "sidebar"), ("m.json", "second")]
)
def test_a_saved_model_is_told_how_to_be_used(name, place):
    model = (Path(__file__).parents[2] / "export/version_1/weather.json").read_bytes()
    assert "treetutor predict" in said(upload(run_page("predict"), name, model, place))


def zipped(content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("hike.csv", content)
    return file.getvalue()


@pytest.mark.parametrize("pack", [gzip.compress, zipped])
def test_a_packed_table_is_read_and_previewed(pack):
    app = upload(run_page("data", data_tab="file"), "hike", pack(HIKE.encode("cp1251")))
    assert box(click(app, "Небо, Ветер, Поход"), "Column to predict").value == "Поход"
    assert "Небо;Ветер;Поход" in app.code[0].value
