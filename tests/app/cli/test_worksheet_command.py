import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from treetutor.teaching.exercises import TOPICS
from treetutor_app.cli import main

ROOT = Path(__file__).parents[3]
SEVEN = "--topic id3 --seed 7 --out homework"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(options, status=0):
        found = main(["worksheet", *options.split()])
        printed = capsys.readouterr()
        assert found == status, printed.err
        return printed.out + printed.err

    return run


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_another_process_writes_the_same_files_for_the_same_seed(run):
    run(SEVEN)
    script = "import sys; from treetutor_app.cli import main; sys.exit(main())"
    subprocess.run([sys.executable, "-c", script, "worksheet", *SEVEN.split()[:-1], "again"], check=True)
    assert set(contents("homework")) == {"sheet.html", "key.html", "table.csv"}
    assert contents("homework") == contents("again")


def test_without_a_seed_one_is_drawn_and_told(run):
    seed = re.search(r"The seed is (\d{15})\.", run("--topic entropy --out first"))[1]
    assert seed not in run("--topic entropy --out second")
    run(f"--topic entropy --seed {seed} --out third")
    assert contents("first") == contents("third")


def test_a_set_is_made_again_from_the_one_file_that_has_its_seed(run):
    def written(folder):
        paths = (path for path in Path(folder).rglob("*") if path.is_file())
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}

    run("--topic gain --variants 2 --latex --out first")
    seed = Path("first/secret-seed.txt").read_text().split()[0]
    assert [name for name, text in written("first").items() if seed.encode() in text] == ["secret-seed.txt"]
    run(f"--topic gain --variants 2 --latex --seed {seed} --out again")
    assert written("first") == written("again")


def test_the_same_worksheet_can_be_written_again_with_more(run):
    run(SEVEN)
    Path("homework/.DS_Store").touch()
    run(f"{SEVEN} --latex")
    assert {"sheet.tex", "key.tex"} < set(contents("homework"))


@pytest.mark.parametrize("name", ["table.csv", "marks.xlsx"])
def test_a_lecturers_files_are_neither_overwritten_nor_joined(run, name):
    Path("homework").mkdir()
    Path("homework", name).write_bytes(b"mine")
    assert f"already holds “{name}”" in run(SEVEN, 1)
    assert contents("homework") == {name: b"mine"}
    assert "is a file" in run(f"{SEVEN}/{name}", 1)


@pytest.mark.parametrize("other", ["--seed 8", "--variants 2"])
def test_two_worksheets_are_not_mixed(run, other):
    run(SEVEN)
    before = contents("homework")
    assert "Nothing was written" in run(f"{SEVEN} {other}", 1)
    assert contents("homework") == before


def test_topics_are_mixed_with_commas_or_by_repeating_the_option(run):
    run("--topic gain,bootstrap --seed 7 --out first")
    run("--topic gain --topic bootstrap --seed 7 --out second")
    assert contents("first") == contents("second")
    assert set(contents("first")) == {"sheet.html", "key.html", "table-1.csv", "table-2.csv"}


def test_a_lecturers_own_file_is_read_with_its_options(run):
    Path("own.csv").write_bytes(("운동,날씨\n" + "예,맑음\n아니오,비\n" * 3).encode("cp949"))
    run(f"own.csv --target 운동 --encoding cp949 --latex {SEVEN}")
    files = contents("homework")
    assert files["table.csv"].decode("utf-8-sig").splitlines()[:2] == ["날씨,운동", "맑음,예"]
    assert files["sheet.tex"].startswith(b"% Compile with xelatex.")


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        ("--topic id4", 2, "choose from entropy"),
        ("--topic id3,id4", 2, "choose from entropy"),
        ("--topic id3 --variants 201", 1, "1 to 200 variants"),
        ("--topic id3 --variants 0", 2, "--variants"),
        ("--topic id3 --seed -1", 2, "--seed"),
        ("--topic id3 --target Play", 1, "Name its file"),
        ("missing.csv --topic id3", 1, "missing.csv"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(run, options, status, cause):
    assert cause in run(f"{options} --out homework", status)
    assert not Path("homework").exists()


def test_the_help_and_the_manual_name_every_topic_and_the_manuals_commands_run(run):
    manual = (ROOT / "docs" / "pages" / "worksheets.md").read_text(encoding="utf-8")
    offered = re.search("Oneof([^.]*)", "".join(run("--help").split()))[1]
    assert offered.split(",") == list(TOPICS)
    assert all(f"`{topic}`" in manual for topic in TOPICS)
    shutil.copytree(ROOT / "datasets", "datasets")
    for options in re.findall("^treetutor worksheet (.*)", manual, re.MULTILINE):
        run(options)
    assert len(list(Path("week-3/students").glob("*/sheet.tex"))) == 30
