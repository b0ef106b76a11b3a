"""A value in a link or a work file that is nested thousands deep counts as damaged, like any other."""

from contextlib import suppress

import pytest

from app_running import built, go_to, run_page, upload, words_on
from treetutor.data.editing.link_encoding import bytes_to_link_text
from treetutor.export.work_file import BuiltIn, Work, work_json
from treetutor_app.state.set_ups import MODELS

LISTS, OBJECTS = "[" * 3000 + "]" * 3000, '{"a":' * 3000 + "1" + "}" * 3000


@pytest.mark.parametrize("nested", ["[" * 3000, LISTS, OBJECTS], ids=["open", "lists", "objects"])
def test_no_setting_of_a_model_takes_it_for_more_than_text(nested):
    for param in (param for model in MODELS.values() for param in model.params.values()):
        with suppress(ValueError):
            assert param.parse(nested) == (nested,)


@pytest.mark.parametrize(
    ("page", "name", "text"),
    [
        ("grow", "read", OBJECTS),
        ("grow", "edits", bytes_to_link_text(OBJECTS.encode())),
        ("predict", "row", f"1:{OBJECTS}"),
        ("grow", max(built(), key=len), bytes_to_link_text(LISTS.encode())),
    ],
    ids=["read", "edits", "row", "built"],
)
def test_the_other_parts_that_hold_json_are_said_to_be_damaged(page, name, text):
    assert "damaged" in " ".join(words_on(run_page(page, **{name: text})))


def test_a_work_file_opens_without_such_a_setting():
    settings = {"page": "compare", "compare_a": "c50", "compare_a_costs": LISTS, "tie_order": LISTS}
    app = upload(run_page(), "work.json", work_json(Work(BuiltIn("iris"), settings=settings)))
    assert [box.value for box in go_to(app, "grow").selectbox if box.label == "Data"] == ["iris"]
