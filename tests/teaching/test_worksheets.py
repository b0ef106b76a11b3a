"""The files are checked as written: parsed, and compared with a naive calculation on table.csv."""

import io
import os
import re
import shutil
import subprocess
import zipfile
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import naive_id3
from by_hand import id3_trees, solve
from export.samples import play_tennis
from plain_text import plain
from treetutor import read_table
from treetutor.teaching.exercises import TOPICS, ExerciseError, make_exercise
from treetutor.teaching.worksheets import class_files, mixed_variants, secret_seed, variants, worksheet_files
from treetutor.teaching.worksheets.files import zipped
from treetutor.teaching.worksheets.papers import right_answers
from treetutor.text.markup import paragraph
from written_papers import PrintedPaper, records

SEEDS_A_TOPIC = int(os.environ.get("TREETUTOR_SEEDS", "8"))
AWKWARD = [r"\input{x} $5 & 10% #_^~", "<script>alert(1)</script>", "=1+1", "[*a]--b"]


def table_of(frame):
    return read_table(frame.to_csv(index=False).encode())


def answers_in(key):
    asked = re.findall(r'<div class="asked">(.*?)<p class="decision"><b>(.*?)</b>', key.decode(), re.DOTALL)
    return [(plain(prompt), plain(answer).removeprefix("Answer: ")) for prompt, answer in asked]


def is_rounded(written, value):
    return abs(float(written) - value) <= 0.0005 + 1e-12 and len(written.partition(".")[2]) >= 3


def leaves_of(one_line):
    """Reads A (x: Yes; y: B (…)) into each leaf's path and class."""
    leaves, above, value = {}, [], None
    for word, mark in re.findall(r"([^():;]*)([():;])", one_line):
        word = word.strip()
        if mark == "(":
            above.append((word, value))
        elif mark == ":":
            value = word
        elif word:
            values = [one for _, one in above[1:]] + [value]
            leaves[tuple(zip((name for name, _ in above), values, strict=True))] = word
        if mark == ")":
            above.pop()
    return leaves


@pytest.mark.slow
def test_over_500_seeds_the_id3_key_agrees_with_a_naive_id3_on_the_table():
    for seed in range(500):
        files = worksheet_files(make_exercise("id3", seed))
        rows, key = records(files["table.csv"]), files["key.html"].decode()
        *names, target = rows[0]
        (_, _, gains), *below = naive_id3.nodes(rows, names, target)
        (_, entropy), *written_gains, (_, root), (_, tree) = answers_in(files["key.html"])

        assert 8 <= len(rows) <= 16
        assert max(len(path) for path, _, _ in below) in (2, 3)
        for scores in filter(None, [gains, *(scores for _, _, scores in below)]):
            best, second, *_ = sorted(scores.values(), reverse=True)
            assert best - second > 0.0299

        assert is_rounded(entropy, naive_id3.entropy([row[target] for row in rows]))
        for name, (prompt, gain) in zip(names, written_gains, strict=True):
            assert prompt.endswith(f" the split on {name}?")
            assert is_rounded(gain, gains[name, None])
        assert (root, None) == max(gains, key=gains.get)
        assert leaves_of(tree) == {path: here[0][target] for path, here, scores in below if not scores}

        for path, _, scores in below:
            title = " and ".join(f"{name} = {value}" for name, value in path)
            _, working = key.split(f"<h3>{title}</h3>")
            for (name, _), gain in scores.items():
                listed = re.search(f"<td>{name}</td><td>[^<]*</td><td>([^<]*)</td>", working)
                assert is_rounded(listed[1], gain)
        drawn = re.findall(r'<text class="(?:test|leaf)"[^>]*>([^<]*)', key[key.index("<svg") :])
        expected = [
            max(scores, key=scores.get)[0] if scores else here[0][target] for _, here, scores in below
        ]
        assert sorted(drawn) == sorted([root, *expected])
        cells = re.findall("<td[^>]*>([^<]*)", files["sheet.html"].decode())
        assert cells == [cell for number, row in enumerate(rows, 1) for cell in (str(number), *row.values())]


def read_back(exercise, sheet, key, table, number=""):
    options = [question.options for question in exercise.questions]
    return PrintedPaper(exercise.topic, sheet.decode(), key.decode(), table, options, number)


def assert_key_is_right(paper):
    in_table = [str(cell) for row in paper.frame.itertuples() for cell in row]
    for printed, stored in zip(paper.cells, in_table, strict=True):
        assert printed == stored or as_number(printed) == float(stored)
    for question in paper.questions:
        right, about = solve(paper, question).right, (paper.topic, question)
        assert question.listed == question.worked, about
        written = question.listed.split(" or ")
        if question.label == "Tree":
            assert [leaves_of(question.listed)] == list(map(leaves_of, right)), about
        elif question.options:
            assert sorted(written) == sorted(right), about
        else:
            # After its midpoints, the solver lists the same thresholds as Weka writes them.
            right = right[: len(right) // 2] if question.label.startswith("Best threshold") else right
            for one, value in zip(written, right, strict=True):
                half_a_digit = 0.5 * 10 ** -max(len(one.partition(".")[2]), 3)
                assert abs(as_number(one) - value) <= half_a_digit + 1e-9, about


def as_number(written):
    return float(written.replace("−", "-").replace(",", ""))


@pytest.mark.parametrize("topic", TOPICS)
def test_every_key_agrees_with_working_its_sheet_by_hand(topic):
    for seed in range(SEEDS_A_TOPIC):
        files = worksheet_files(exercise := make_exercise(topic, seed))
        assert_key_is_right(read_back(exercise, files["sheet.html"], files["key.html"], files["table.csv"]))


@pytest.mark.slow
def test_a_mixed_sets_keys_and_summary_agree_with_working_each_sheet_by_hand():
    mixes = mixed_variants(list(TOPICS)[::-1], 987_654_321, 2)
    files = class_files(mixes, 987_654_321, latex=True)
    for mix, row in zip(mixes, records(files["keys/answers.csv"]), strict=True):
        folder, listed = f"variant-0{row.pop('Variant')}", []
        sheet, key = files[f"students/{folder}/sheet.html"], files[f"keys/{folder}/key.html"]
        assert [exercise.topic for exercise in mix.exercises] == list(TOPICS)[::-1]
        for number, exercise in enumerate(mix.exercises, 1):
            paper = read_back(exercise, sheet, key, files[f"students/{folder}/table-{number}.csv"], number)
            assert_key_is_right(paper)
            listed += [(one.letter, one.listed.split(" or ")[0].replace("−", "-")) for one in paper.questions]
        assert [(letter, cell) for letter, cell in row.items() if cell] == listed
    handed_out = b"".join(content for name, content in files.items() if name.startswith("students/"))
    assert not re.search(b"Answer:|987654321", handed_out)


def seeds_of(mixes):
    return [[exercise.seed for exercise in mix.exercises] for mix in mixes]


def test_more_variants_or_a_further_topic_leave_the_rest_as_it_was():
    larger = seeds_of(mixed_variants(["gain", "bootstrap", "gini"], 7, 3))
    assert seeds_of(mixed_variants(["gain", "bootstrap"], 7, 2)) == [row[:2] for row in larger[:2]]
    # As version 0.2.0 drew them.
    assert [row[0] for row in larger] == [2882744023523087010, 4137668341471484581, 3577218852397956696]


@pytest.mark.slow
def test_on_ones_own_table_no_exercise_prints_anothers_answer():
    def tests_in(tree):
        return sorted(branch for node in tree.to_dict()["nodes"] for branch in node["branches"])

    for _, (asked, shown) in mixed_variants(["id3", "pessimistic"], 7, 20, tennis()):
        assert sorted(asked.frame.to_numpy().tolist()) != sorted(shown.frame.to_numpy().tolist())
        assert tests_in(asked.answer_tree) != tests_in(shown.given_tree)


@pytest.mark.parametrize(
    ("topics", "count", "cause"),
    [
        ([], 1, "one or more topics"),
        (["gain", "gain"], 1, "each of them once"),
        (list(TOPICS), 43, "15 topics allow 40 variants"),
        (["gain", "variance"], 1, "topic “Variance reduction”. This topic"),
    ],
)
def test_a_mix_that_cannot_be_made_is_told_why(topics, count, cause):
    with pytest.raises(ExerciseError, match=cause):
        mixed_variants(topics, 0, count, tennis())


@pytest.mark.parametrize("topic", TOPICS)
def test_a_sheet_owes_nothing_to_the_answers_or_the_seed(topic):
    exercise = make_exercise(topic, 987_654_321)
    secret = paragraph("secret")
    questions = tuple(
        replace(
            one,
            answer=one.answer * 2 + (1 if one.is_numeric else "?"),
            working=secret,
            hints=(secret,),
            label="secret",
        )
        for one in exercise.questions
    )
    files = worksheet_files(exercise, latex=True)
    blind = worksheet_files(replace(exercise, seed=1, questions=questions, answer_tree=None), latex=True)
    for name in ("sheet.html", "sheet.tex", "table.csv"):
        assert files[name] == blind[name]
    assert not any(b"987654321" in content for content in files.values())
    assert answers_in(files["key.html"])[0][1].startswith(exercise.questions[0].answer_text)
    assert not re.search(rb"<script|<link|src=|href=|url\(", files["sheet.html"] + files["key.html"])
    assert files["key.tex"].startswith(b"% Compile with pdflatex.")


def tennis():
    X, y = play_tennis()
    return table_of(pd.concat([X, y], axis=1))


@pytest.mark.parametrize("table", [None, tennis()])
def test_variants_differ_and_the_summary_has_each_keys_answers(table):
    exercises = variants("id3", 7, 12, table)
    archive = zipfile.ZipFile(io.BytesIO(zipped(class_files(exercises, 7))))
    summary = records(archive.read("keys/answers.csv"))
    tables, answers = set(), set()
    for number, row in enumerate(summary, 1):
        assert row.pop("Variant") == str(number)
        written = [answer for _, answer in answers_in(archive.read(f"keys/variant-{number:02}/key.html"))]
        assert [cell for cell in row.values() if cell] == written
        assert f"Variant {number}<".encode() in archive.read(f"students/variant-{number:02}/sheet.html")
        tables.add(tuple(sorted(archive.read(f"students/variant-{number:02}/table.csv").splitlines())))
        answers.add(tuple(written))
    assert len(tables) == len(answers) == 12
    assert archive.read("students/all-sheets.html").count(b"<article>") == 12
    assert not any(b"Answer:" in archive.read(name) for name in archive.namelist() if "students" in name)
    assert [one.seed for one in variants("id3", 7, 3, table)] == [one.seed for one in exercises[:3]]


@pytest.mark.slow
def test_a_table_that_runs_out_of_variants_is_refused():
    table = table_of(pd.DataFrame({"sky": list("aabbb"), "play": list("yynnn")}))
    with pytest.raises(ExerciseError, match="only 3 different exercises, not 5"):
        variants("id3", 0, 5, table)


def test_a_table_with_no_row_to_spare_still_gives_one_variant():
    table = table_of(pd.DataFrame({"sky": list("aabb"), "play": list("yynn")}))
    assert len(variants("id3", 0, 1, table)[0].frame) == 4


def test_a_key_lists_tied_answers():
    mirrored = pd.DataFrame({"x": [1.5, 2.5, 4.5, 5.5, 7.5, 9.5], "play": list("yynnyy")})
    key = worksheet_files(make_exercise("threshold", 0, table_of(mirrored)))["key.html"]
    assert answers_in(key)[-2][1] == "3.500 or 6.500"
    twins = pd.DataFrame({"sky": list("aabb"), "wind": list("ccdd"), "play": list("yynn")})
    key = worksheet_files(make_exercise("id3", 0, table_of(twins)))["key.html"]
    assert answers_in(key)[-2][1] == "sky or wind"


def awkward_files(labels):
    first, second, third, fourth = labels
    frame = pd.DataFrame(
        {first: [second, third] * 3, "b": [fourth] * 3 + ["x"] * 3, third: [fourth, second] * 3}
    )
    return worksheet_files(make_exercise("id3", 0, table_of(frame)), latex=True)


def test_users_text_stays_text():
    files = awkward_files(AWKWARD)
    for name in ("sheet", "key"):
        assert b"<script" not in files[f"{name}.html"]
        assert all(label in plain(files[f"{name}.html"].decode()) for label in AWKWARD)
        assert rb"\input" not in files[f"{name}.tex"]
    assert files["table.csv"].startswith(b"\xef\xbb\xbf")
    assert records(files["table.csv"])[1] == {AWKWARD[0]: "'=1+1", "b": AWKWARD[3], "'=1+1": AWKWARD[1]}


@pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs TeX and Poppler"
)
def test_latex_compiles_and_prints_users_text_as_typed(tmp_path):
    (tmp_path / "key.tex").write_bytes(awkward_files(AWKWARD)["key.tex"])
    subprocess.run(
        ["pdflatex", "-halt-on-error", "key.tex"], cwd=tmp_path, check=True, capture_output=True, input=b""
    )
    printed = subprocess.run(["pdftotext", "key.pdf", "-"], cwd=tmp_path, check=True, capture_output=True)
    assert all(label in printed.stdout.decode() for label in AWKWARD)


@pytest.mark.parametrize("topic", ["gain", "gain-ratio", "gini"])
def test_the_attribute_asked_about_first_does_not_give_the_best_away(topic):
    hits, by_chance = 0, 0.0
    for seed in range(80):
        questions = make_exercise(topic, seed).questions
        hits += questions[1].label.endswith(f" {questions[-1].answer}")
        by_chance += 1 / len(questions[-1].options)
    assert hits == pytest.approx(by_chance, abs=10)


def builtin(name):
    return read_table(Path(__file__).parents[2] / "datasets" / f"{name}.csv")


def test_only_one_file_of_a_set_owes_anything_to_a_seed():
    seed = secret_seed()
    mixes = mixed_variants(["id3", "bootstrap"], seed, 2)
    blind = [mix._make((0, tuple(replace(one, seed=0) for one in mix.exercises))) for mix in mixes]
    files, others = class_files(mixes, seed, latex=True), class_files(blind, 0, latex=True)
    assert files.pop("secret-seed.txt").split()[0] == str(seed).encode()
    del others["secret-seed.txt"]
    assert files == others
    assert worksheet_files(mixes[0], latex=True) == worksheet_files(blind[0], latex=True)


@pytest.mark.parametrize("topic", TOPICS)
def test_on_given_tables_a_key_has_every_right_answer(topic):
    names = ["weather-numeric", "titanic", "watermelon-numeric", "contact-lenses"]
    names = {
        "threshold": ["weather-numeric", "iris"],
        "adaboost": names[:3],
        "newton-boosting": names[:3],
    }.get(topic, names)
    for name in ["diabetes"] if topic in ("variance", "gradient-boosting") else names:
        for exercise in variants(topic, 1, max(2, SEEDS_A_TOPIC // 4), builtin(name)):
            for question in exercise.questions:
                right, listed = solve(exercise, question).right, right_answers(question)
                if not question.is_numeric:
                    assert sorted(listed.split(" or ")) == sorted(right), (name, question.label)
                elif question.spans:
                    assert list(map(as_number, listed.split(" or "))) == pytest.approx(
                        right[: len(right) // 2], abs=5e-4
                    )
                else:
                    assert [question.answer] == pytest.approx(right)


def trees_without_a_rule_for_ties(exercise):
    frame = exercise.frame
    rows = [dict(row, y=row[frame.columns[-1]]) for row in frame.to_dict("records")]
    return id3_trees(list(frame.columns[:-1]), frame, rows, rows, "")


@pytest.mark.slow
def test_variants_of_play_tennis_have_no_ties():
    for seed in range(max(1, SEEDS_A_TOPIC // 25)):
        for exercise in variants("id3", seed, 30, tennis()):
            assert trees_without_a_rule_for_ties(exercise) == [exercise.questions[-1].answer]


def test_where_ties_cannot_be_avoided_the_sheet_leaves_one_tree():
    frame = pd.DataFrame({"sky": list("aaaabbbb"), "wind": list("ccccdddd"), "play": list("yynnyyyy")})
    for exercise in [make_exercise("id3", 0, table_of(frame)), *variants("id3", 0, 3, table_of(frame))]:
        assert len(trees_without_a_rule_for_ties(exercise)) > 1
        files = worksheet_files(exercise)
        assert_key_is_right(read_back(exercise, files["sheet.html"], files["key.html"], files["table.csv"]))


@pytest.mark.parametrize("name", [None, "weather-numeric", "temperature", "iris", "penguins"])
def test_the_given_cut_is_not_the_best_and_leaves_a_choice(name):
    table = name and builtin(name)
    for seed in range(5 * SEEDS_A_TOPIC):
        exercise = make_exercise("threshold", seed, table)
        *given, best, best_gain = exercise.questions
        for question in given:
            assert solve(exercise, question).right[0] < solve(exercise, best_gain).right[0] - 1e-9
            n_cuts = exercise.frame[best.label.removeprefix("Best threshold on ")].nunique() - 1
            assert n_cuts - 1 > len(solve(exercise, best).right) // 2


def test_with_two_cuts_neither_is_given():
    table = table_of(pd.DataFrame({"x": [1.5, 1.5, 2.5, 2.5, 4.5], "play": list("yynnn")}))
    prompts = [one.prompt.text for one in make_exercise("threshold", 0, table).questions]
    assert len(prompts) == 2
    assert not re.search(r"\d", "".join(prompts))


def test_another_topic_does_not_print_the_threshold_that_is_asked_for():
    for _, (asked, shown) in mixed_variants(["threshold", "gain"], 7, 20, builtin("weather-numeric")):
        best = asked.questions[-2]
        name = best.label.removeprefix("Best threshold on ")
        printed = re.findall(rf"{name} [≤>] ([\d.]*\d)", " ".join(one.prompt.text for one in shown.questions))
        assert printed
        assert solve(asked, best).right[0] not in map(float, printed)


def test_korean_chinese_and_japanese_each_get_their_own_font():
    tex = awkward_files(["날씨", "天气", "気温", "さむい"])["sheet.tex"].decode()
    assert r"\setmainfont{Noto Sans CJK KR}" in tex
    assert r"\newfontfamily\japanesefont{Noto Sans CJK JP}" in tex
    assert set(re.findall(r"\{\\(\w+)font (\w+)\}", tex)) == {
        ("chinese", "天气"),
        ("japanese", "気温"),
        ("japanese", "さむい"),
    }


@pytest.mark.parametrize(("topics", "n_pages"), [(["gain"], 2), (["id3"], 2), (["id3", "gain"], 4)])
def test_a_variant_fills_whole_leaves_and_every_page_says_whose_it_is(topics, n_pages):
    sheet = class_files(mixed_variants(topics, 1, 1), 1)["students/all-sheets.html"].decode()
    pages = sheet.split('<div class="page">')[1:]
    assert len(pages) == n_pages
    assert all("Variant 1<" in page and ">Name<" in page for page in pages)
