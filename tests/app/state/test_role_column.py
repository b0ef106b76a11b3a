"""A column that says which rows train is no attribute, so a saved model asks no new file for it."""

import pytest
from typer.testing import CliRunner

from app_running import run_page, upload, with_choices
from treetutor_app.cli.commands import app as commands
from treetutor_app.views.ensembles import tabs as views
from treetutor_app.widgets import saving

ROWS = [
    f"{'test' if size % 4 == 0 else 'train'},{size},{'big' if size > 30 else 'small'}" for size in range(60)
]
EXPORT_TABS = {"grow": "tab", "forest": "forest_tab", "adaboost": "ada_tab", "gradient-boosting": "boost_tab"}


@pytest.mark.parametrize("page", EXPORT_TABS)
def test_a_saved_model_predicts_a_file_without_it(page, monkeypatch, tmp_path):
    files = {}
    for module in (saving, views):
        monkeypatch.setattr(module, "download", lambda title, write, *_: files.update({title: write}))
    app = upload(run_page(page), "roles.csv", "\n".join(["set,size,kind", *ROWS]))
    with_choices(app, split="column:set", **{EXPORT_TABS[page]: "export"})
    (tmp_path / "model.json").write_text(files["Saved model"](), "utf-8")
    (tmp_path / "new.csv").write_text("size\n3\n55\n")

    result = CliRunner().invoke(
        commands, ["predict", str(tmp_path / "model.json"), str(tmp_path / "new.csv")]
    )
    assert result.exit_code == 0, (result.output, result.exception)
    _, first, second = result.stdout.splitlines()
    assert ("small" in first.split(","), "big" in second.split(",")) == (True, True)
