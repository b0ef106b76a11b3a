"""The examples in docs/library.md run as they are printed."""

import re
import shutil
from pathlib import Path

import pytest

from treetutor_app.cli import main

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


@pytest.fixture(autouse=True)
def scratch_checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "datasets", tmp_path / "datasets")
    monkeypatch.chdir(tmp_path)


def test_python_examples_run_and_their_assertions_hold():
    assert all("assert " in example for example in examples("python"))
    exec("\n".join(examples("python")), {})
    assert Path("weather.json").exists()


def test_commands_succeed():
    commands = "".join(examples("sh")).splitlines()
    assert {main(command.split()[1:]) for command in commands} == {0}
