import json

import pytest

from app_running import components_on, run_page, said, upload

HEADER = "outlook,Temperature,Humidity,Wind,PlayTennis\n"


def captions(app):
    (player,) = components_on(app)
    frames = json.loads(player.proto.json)["frames"]
    return [
        frames[step]["caption"].replace("<b>", "").replace("</b>", "") for step in sorted(frames, key=int)
    ]


def with_second_file(text, **link):
    app = run_page("predict", **link)
    uploader = next(one for one in app.file_uploader if "second" in one.key)
    return uploader.set_value(("new.csv", text.encode(), "text/csv")).run()


def test_it_opens_on_the_first_row():
    steps = captions(run_page("predict"))
    assert steps[0].startswith("Row 1 starts at the root")
    assert steps[-1] == "The tree predicts PlayTennis = No. Its probability is 1.000."


def test_a_held_out_row_is_called_so():
    app = run_page("predict", data="iris", split="random", validation=0, predict_tab="rows")
    held_out = app.dataframe[0].value.iloc[:, 1].tolist().index("Test rows") + 1
    app = run_page("predict", data="iris", split="random", validation=0, row=held_out)
    assert "This is a test row" in components_on(app)[0].proto.json


def test_an_unseen_value_is_named_and_divided():
    steps = captions(run_page("predict", row='1:{"Outlook":"Foggy"}'))
    assert steps[1].startswith("Outlook is Foggy, which is not in the table. The row is divided between 3")
    assert steps[-1].endswith("Yes. Its probability is 0.643.")


def test_a_bad_entry_leaves_the_row():
    app = run_page("predict", data="temperature", row="2")
    app.text_input[0].set_value("warm").run()
    assert "type a number" in said(app)
    assert app.text_input[0].value == "48"


@pytest.mark.parametrize("row", ["15", "-1", "x", "1:[", '1:{"Wind":3}'])
def test_a_damaged_row_is_never_replaced_by_another(row):
    app = run_page("predict", row=row)
    assert "row" in said(app)
    assert not components_on(app)


def test_a_second_file_is_predicted_scored_and_its_new_values_counted():
    rows = "Sunny,Hot,High,Weak,No\nFog,Hot,High,Weak,Yes\nFog,Hot,High,Weak,Maybe\nRain,Hot,High,Weak,\n"
    app = with_second_file(HEADER + rows)
    assert app.dataframe[0].value.iloc[:, 0].tolist() == ["No", "Yes", "Yes", "Yes"]
    assert app.metric[0].value == "66.7%"
    assert "2 rows have new values" in said(app)
    assert "1 row has a class that the model never saw" in said(app)


def test_a_missing_column_is_named():
    assert "no column “Wind”" in said(with_second_file("Outlook,Temperature,Humidity\nSunny,Hot,High\n"))


def test_an_ambiguous_second_file_can_be_settled():
    app = with_second_file("Temperature\n40\n6O\n72\n", data="temperature")
    assert "is not a number" in said(app)
    next(button for button in app.button if "as missing" in button.label).click().run()
    assert "new.csv: 3 rows predicted" in said(app)


def test_a_date_in_the_row_stays_on_one_line():
    app = upload(run_page("predict"), "days.csv", "day,y\n2024-01-05 09:30,a\n2024-02-05 10:00,b\n")
    panel = json.loads(components_on(app)[0].proto.json)
    assert 'nowrap\\">2024-01-05 09:30' in json.dumps(panel)
