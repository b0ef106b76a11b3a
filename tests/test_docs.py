"""The examples in the manual run as they are printed, and its links lead somewhere."""

import re
import shutil
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from app_running import run_page
from treetutor_app.cli import main
from treetutor_app.sitemap import HOME

ROOT = Path(__file__).parents[1]
PAGES = {
    file.relative_to(ROOT).as_posix(): file.read_text(encoding="utf-8")
    for file in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
}
ADDRESSES = sorted({*re.findall(r"(?:`|^|:8501)(/[\w-]*\?[^\s`]+)", "\n".join(PAGES.values()), re.MULTILINE)})


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page], re.DOTALL)


@pytest.fixture
def scratch_checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "datasets", tmp_path / "datasets")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page, "python")])
@pytest.mark.slow
def test_python_examples_run_and_their_assertions_hold(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert all("assert " in example for example in examples(page, "python"))
    exec("\n".join(examples(page, "python")), {})


@pytest.mark.usefixtures("scratch_checkout")
@pytest.mark.slow
def test_commands_succeed():
    commands = "".join(examples("docs/library.md", "sh")).splitlines()
    assert {main(command.split()[1:]) for command in commands} == {0}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_a_file_and_a_heading(page):
    for target, heading in re.findall(r"\]\((?!/|http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        file = (ROOT / page).parent / target if target else ROOT / page
        assert file.exists()
        if heading:
            titles = re.findall(r"^#+ (.*)", file.read_text(encoding="utf-8"), re.MULTILINE)
            assert heading in {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("address", ADDRESSES)
@pytest.mark.slow
def test_an_address_opens_without_a_problem(address):
    parts = urlsplit(address)
    app = run_page(parts.path.strip("/") or HOME, **dict(parse_qsl(parts.query)))
    assert not [element for element in app.get("html") if "words problem" in element.proto.body]
