import json

import pytest

from app_running import open_share_menu, run_page, upload, words_on
from treetutor_app.state.ensemble_settings import ENSEMBLE_PAGES
from treetutor_app.widgets import saving


def test_a_second_file_is_predicted_by_the_chosen_ensemble():
    app = run_page("predict", data="ten-steps", model="gradient-boosting")
    upload(app, "more.csv", "x,y\n1,5.56\n10,9.05\n", "second")
    assert "Gradient boosting: 6 trees, learned from 10 training rows." in words_on(app)
    assert app.dataframe[0].value.iloc[:, 0].tolist() == ["5.630", "8.950"]


@pytest.mark.parametrize("page", ENSEMBLE_PAGES.values(), ids=ENSEMBLE_PAGES)
def test_a_work_file_holds_the_page_with_its_table_settings_and_open_tree(page, monkeypatch):
    files = {}
    open_share_menu(monkeypatch)
    monkeypatch.setattr(saving, "download", lambda title, write, *_: files.update({title: write}))
    chosen = {page.named("n_estimators"): "2", page.named("tree"): "2", page.named("tree_tab"): "export"}
    run_page(page.path, **chosen)
    work = json.loads(files["Work file"]())
    assert work["settings"] == chosen | {"page": page.path}
    assert page.example in work["table"].values()
