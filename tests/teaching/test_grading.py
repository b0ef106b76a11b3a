"""Follow-through answers are calculated here from the sheet, as a student would."""

import io
import json
import math
import re
from functools import cache

import pandas as pd
import pytest

from treetutor.teaching.exercises import TOPICS, make_exercise
from treetutor.teaching.exercises.answer_parsing import possible_values
from treetutor.teaching.grading import grade, grading_files
from treetutor.teaching.grading.marking import Result, mark_sheet
from treetutor.teaching.worksheets import class_files, mixed_variants
from treetutor.teaching.worksheets.files import zipped
from treetutor.teaching.worksheets.marking_scheme import MarkingScheme, open_scheme
from treetutor.text.language import using_language
from treetutor_app.cli import main
from written_papers import records


@cache
def homework():
    return class_files(mixed_variants(["id3", "gradient-boosting"], 5, 3), 5)


def perfect():
    return records(homework()["keys/answers.csv"])


def graded(rows):
    content = rows if isinstance(rows, bytes) else pd.DataFrame(rows).to_csv(index=False).encode()
    return grading_files(grade(homework()["keys/marking.json"], content))


def results(exercise, *answers):
    questions = open_scheme(MarkingScheme.of([exercise]).to_json()).variants[0]
    marked = mark_sheet(questions, dict(zip(questions, map(str, answers), strict=False)))
    return [one.result for one in marked.values()][: len(answers)]


@pytest.mark.parametrize("topic", TOPICS)
def test_the_answers_earn_full_marks_and_every_formula_gives_the_key(topic):
    exercises = [make_exercise(topic, seed) for seed in range(2)]
    files = class_files(exercises, 0)
    for row in grade(zipped(files), files["keys/answers.csv"]).rows:
        assert (row.score, row.problems) == (row.out_of, [])
        assert row.out_of == len(row.answers) - (topic == "id3")
    # With another key, the true answer can only earn its mark through the formula.
    for exercise in exercises:
        (questions,) = MarkingScheme.of([exercise]).variants
        answers = {letter: one.answer_text for letter, one in questions.items()}
        for letter, one in questions.items():
            if one.follows:
                other = next(o for o in one.options if o != one.answer) if one.options else one.answer + 99
                changed = type(one)(**vars(one) | {"answer": other, "alternatives": ()})
                marked = mark_sheet(questions | {letter: changed}, answers)[letter]
                assert marked.result == Result.FOLLOWS or one.alternatives, letter


@pytest.mark.parametrize("seed", range(4))
def test_adaboost_follows_through_from_a_wrong_error(seed):
    exercise = make_exercise("adaboost", seed)
    error = exercise.questions[0].answer / 2
    alpha = math.log((1 - error) / error) / (2 if "½" in exercise.statement.text else 1)
    assert results(exercise, f"{error:.1%}", f"{alpha:.3f}") == [Result.WRONG, Result.FOLLOWS]
    assert results(exercise, exercise.questions[0].answer, alpha) == [Result.RIGHT, Result.WRONG]
    assert results(exercise, "3 rows", alpha + 9) == [Result.WRONG, Result.WRONG]
    assert results(exercise, "", alpha) == [Result.BLANK, Result.WRONG]


def test_gradient_boosting_follows_through_from_a_start_at_zero():
    exercise = make_exercise("gradient-boosting", 1)
    start, residual, leaf, _ = (one.answer for one in exercise.questions)
    rate = float(re.search(r"rate of (0\.\d)", exercise.statement.text)[1])
    found = results(exercise, 0, residual + start, leaf + start, rate * (leaf + start))
    assert found == [Result.WRONG, *[Result.FOLLOWS] * 3]


def test_a_decision_follows_the_students_own_counts_and_a_tie_prunes():
    for seed in range(4):
        exercise = make_exercise("reduced-error", seed)
        is_pruned = exercise.questions[-1].answer.startswith("Prune")
        assert results(exercise, 50, 50, "PRUNED.")[-1] == (Result.RIGHT if is_pruned else Result.FOLLOWS)
        assert results(exercise, 50, 50, "keep")[-1] == (Result.WRONG if is_pruned else Result.RIGHT)


@pytest.mark.parametrize("form", ["{} of 9", "9개 중 {}개입니다"])
def test_a_count_may_say_out_of_how_many(form):
    exercise = make_exercise("reduced-error", 1)
    counts = [one.answer for one in exercise.questions[:2]]
    assert any(counts)
    assert results(exercise, *map(form.format, counts)) == [Result.RIGHT] * 2


def test_a_choice_may_be_a_korean_sentence_but_not_a_denial():
    with using_language("ko"):
        exercise = make_exercise("reduced-error", 1)
        counts = [one.answer for one in exercise.questions[:2]]
        right, wrong = ("가지치기", "유지") if counts[1] <= counts[0] else ("유지", "가지치기")
        for form in ("{}한다", "{}합니다.", "답: ‘{}’입니다", "부분 트리 {} 함"):
            assert results(exercise, *counts, form.format(right))[-1] == Result.RIGHT
            assert results(exercise, *counts, form.format(wrong))[-1] == Result.WRONG
        for form in ("{} 안 함", "{}하지 않는다"):
            assert results(exercise, *counts, form.format(right))[-1] == Result.UNREADABLE


@pytest.mark.parametrize("heading", ["유형", "문제지 유형", "バリエーション", "版本"])
def test_the_variant_may_be_headed_as_on_a_translated_sheet(heading):
    rows = pd.DataFrame(perfect())
    assert graded(rows.rename(columns={"Variant": heading})) == graded(rows)
    beside = records(graded(rows.assign(**{heading: [7, 8, 9]}))["marks.csv"])
    assert [(row[heading], row["to_check"]) for row in beside] == [("7", ""), ("8", ""), ("9", "")]


@pytest.mark.parametrize(("numbers", "flagged"), [("123", [0, 0, 0]), ("121", [1, 0, 1]), ("12 ", [1, 1, 1])])
def test_namesakes_are_told_apart_by_their_numbers(numbers, flagged):
    rows = [{"학번": n.strip(), "이름": "김민준"} | row for n, row in zip(numbers, perfect(), strict=True)]
    assert [bool(row["to_check"]) for row in records(graded(rows)["marks.csv"])] == flagged


def test_slips_are_named_and_counted():
    rows = [row | {"1(a)": f"{float(row['1(a)']) * math.log(2):.3f}"} for row in perfect()]
    files = graded(rows)
    assert [int(row["out_of"]) - int(row["score"]) for row in records(files["marks.csv"])] == [1, 1, 1]
    assert list(records(files["slips.csv"])[0].values())[:3] == ["1(a)", "ln", "3"]
    assert b"natural logarithm" in files["feedback/001.html"]
    assert b"marked by hand" in files["feedback/001.html"]


def test_what_cannot_be_marked_is_listed_and_text_stays_text():
    first, second, third = perfect()
    rows = [
        {"Name": "김 하나", "score": "007"} | first | {"1(a)": "<script>x</script>"},
        {"Name": "=1+1/../x"} | second | {"Variant": "Variant 02"},
        {"Name": "김하나"} | third,
        {"Name": "Total"} | third | {"Variant": "9"},
    ]
    files = graded(rows)
    unread, fine, again, unknown = records(files["marks.csv"])
    assert (unread["1(a)"], unread["score (response)"]) == ("", "007")
    assert "could not be read" in unread["to_check"]
    assert (fine["Name"], fine["to_check"], fine["score"]) == ("'=1+1/../x", "", fine["out_of"])
    assert fine["feedback"] == "feedback/002-1-1-x.html"
    assert "another response: line 2" in again["to_check"]
    assert (unknown["score"], unknown["feedback"]) == ("", "")
    assert b"no variant" in files["report.html"]
    assert not any(b"<script" in content for name, content in files.items() if name.endswith("html"))


def test_files_as_people_save_them_give_the_same_marks():
    frame, book = pd.DataFrame(perfect()), io.BytesIO()
    expected = graded(perfect())["marks.csv"]
    frame.to_excel(book, index=False)
    titled = frame.rename(columns=lambda name: f"Q{name} Your answer" if "(" in name else "variant ")
    commas = frame.replace(r"(\d)\.(\d)", r"\1,\2", regex=True).rename(
        columns=lambda n: re.sub("[()]", "", n)
    )
    for content in (
        book.getvalue(),
        titled.to_csv(index=False).encode("utf-16"),
        commas.to_csv(sep=";", index=False).encode(),
    ):
        assert graded(content)["marks.csv"] == expected
    assert records(graded(perfect()[:1])["marks.csv"]) == records(expected)[:1]


def test_a_first_or_last_row_of_words_or_blanks_is_still_a_response():
    words = dict.fromkeys(perfect()[0], "no idea") | {"Variant": "two"}
    blank = dict.fromkeys(perfect()[0], "") | {"Variant": "1"}
    for odd in (words, blank):
        rows = [{"Name": f"S{'abcde'[n]}"} | row for n, row in enumerate([odd, *perfect(), odd])]
        assert [bool(row["to_check"]) for row in records(graded(rows)["marks.csv"])] == [1, 0, 0, 0, 1]
    assert [row["score"] for row in records(graded(homework()["students/responses.csv"])["marks.csv"])] == [
        "0"
    ] * 3


def test_a_missing_column_is_not_marked_wrong():
    row = records(graded(pd.DataFrame(perfect()).drop(columns="2(b)"))["marks.csv"])[0]
    assert (row["2(b)"], row["to_check"]) == ("", "The table has no column for 2(b).")


def test_wrong_files_are_refused_with_their_cause():
    newer = json.dumps(json.loads(homework()["keys/marking.json"]) | {"version": 2}).encode()
    for content, cause in [
        (newer, "newer version"),
        (b"[1]", "not a homework"),
        (zipped({"a": b""}), "not a homework"),
    ]:
        with pytest.raises(ValueError, match=cause):
            open_scheme(content)
    with pytest.raises(ValueError, match="need the column “Variant”"):
        graded(pd.DataFrame(perfect()).drop(columns="Variant"))
    with pytest.raises(ValueError, match="hold the same thing"):
        graded([row | {"1a": "1"} for row in perfect()])


def test_the_command_marks_a_folder(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["worksheet", "--topic", "gain", "--variants", "2", "--out", "set"]) == 0
    (tmp_path / "in.csv").write_text(
        (tmp_path / "set/keys/answers.csv").read_text("utf-8").replace("(", "1("), "utf-8"
    )
    assert main(["grade", "set", "in.csv", "--out", "marks"]) == 0
    assert "marked: 2 of 2" in capsys.readouterr().err
    assert all(row["score"] == row["out_of"] for row in records((tmp_path / "marks/marks.csv").read_bytes()))
    assert main(["grade", "set", "in.csv", "--out", "set"]) == 1


@pytest.mark.parametrize("half", [True, False])
def test_a_set_has_one_convention(half):
    sheets = mixed_variants(["adaboost"], 3, 6, half=half)
    assert {"½" in sheet.exercises[0].statement.text for sheet in sheets} == {half}


def test_variants_ask_equally_much():
    sheets = mixed_variants(["id3", "cost-complexity", "pessimistic"], 3, 6)
    sizes = {
        (
            grown.answer_tree.n_nodes - grown.answer_tree.n_leaves,
            len(links.questions),
            estimated.questions[1].working.html.count("<h3>"),
        )
        for _, (grown, links, estimated) in sheets
    }
    assert len(sizes) == 1


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("0.997…", 0.997),
        ("0.997... bits", 0.997),
        ("4 of 4", 1),
        ("3 out of 4 rows", 0.75),
        ("100 percent", 1),
        ("<87.5", 87.5),
        ("Humidity <= 87.5", 87.5),
        ("approx 0.997", 0.997),
        ("Approx. .5", 0.5),
        ("approx.5", 0.5),
        ("Answer: 0.25", 0.25),
        ("답: 0.989", 0.989),
        ("정답은 약 0.946 비트입니다.", 0.946),
        ("0.994 정도", 0.994),
        ("75프로", 0.75),
        ("4개 중 3개", 0.75),
        ("4분의 3", 0.75),
        ("1 − 4분의 3", 0.25),
        ("答え：4分の3です。", 0.75),
        ("4行中3行", 0.75),
        ("答案是4分之1", 0.25),
    ],
)
def test_spellings(typed, value):
    assert possible_values(typed)[0].value == value
