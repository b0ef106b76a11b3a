"""A lecturer's own folder of lessons."""

import re
import tomllib
from xml.etree import ElementTree

import pytest

from app_running import components_on, run_page, words_on
from lesson_scenes import captions_on
from treetutor_app.locations import LESSONS_VARIABLE, ROOT
from treetutor_app.views.lessons.course import files
from treetutor_app.views.lessons.course.syllabus import load_course
from treetutor_app.views.lessons.scenes.thumbnails import thumbnail

BUILT_IN = list(load_course().entries)
EXAMPLE = re.search(
    r"```toml\n(.*?)```", (ROOT / "docs" / "pages" / "lessons.md").read_text("utf-8"), re.DOTALL
)[1]
BARE = 'title = "Mine"\naim = "To learn."\n'
A_LINK = BARE + '[[part]]\ntext = "Go."\nlink = {{ label = "go", look = "here", address = "{}" }}'
A_PICTURE = BARE + '[picture]\ncaption = "See."\naddress = "{}"\nshows = "{}"'
A_QUESTION = BARE + '[[question]]\nask = "So?"\noption = [{ text = "a", why = "x" }, { text = "b", %s }]'


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv(LESSONS_VARIABLE, str(tmp_path))
    return tmp_path


def test_the_built_in_course_is_whole_and_goes_into_the_wheel():
    assert load_course().problems == []
    assert len(BUILT_IN) == len(list(files.BUILT_IN.glob("[0-9]*.toml"))) >= 12
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    shipped = project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    assert shipped[files.BUILT_IN.name] == f"treetutor_app/{files.BUILT_IN.name}"


def test_files_add_replace_move_and_hide_lessons(folder):
    for name in ("2.5-between.toml", "last.toml", "CART.toml", "0 limits.toml", ".#swap.toml", "notes.txt"):
        (folder / name).write_text(BARE)
    (folder / "c45.toml").write_text(BARE + "hidden = true")
    course = load_course()
    assert course.problems == []
    assert list(course.entries) == ["limits", *BUILT_IN[:2], "between", "id3", *BUILT_IN[4:-1], "last"]
    assert course.entries["cart"].title == "Lesson 6: Mine"


def test_an_edit_shows_at_once_however_the_editor_saves_it(folder):
    (folder / "한글.toml").write_text(BARE)
    assert load_course().entries["한글"].lesson.title == "Mine"
    (folder / "한글.toml").write_bytes(BARE.replace("Mine", "나무").replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_course().entries["한글"].lesson.title == "나무"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "title: This key is missing. aim: This key is missing."),
        (BARE + "oops", "not valid TOML"),
        (BARE + 'titel = "x"', "titel: There is no such key"),
        (BARE + '[part]\ntext = "x"', "part: This must be a list, or a heading in double brackets"),
        (BARE.replace('"Mine"', "3"), "title: This must be text in quotes"),
        (BARE.replace("Mine", " "), "title: The text is empty"),
        (BARE.replace("Mine", "나무").encode("cp949"), "not saved as UTF-8"),
        (BARE.replace("To learn.", r"$\frac12$"), "aim: There is a backslash inside double quotes"),
        (BARE.replace("To learn.", r"$2 \times 2$"), "aim: There is a backslash inside double quotes"),
        (BARE.replace("To learn.", "![a](b.png)"), "aim: An image is not allowed"),
        (BARE + "#" * files.MOST_BYTES, "larger than 200 kB"),
        (A_LINK.format("/grwo"), "part 1, link, address: There is no page “grwo”"),
        (A_LINK.format("/grow?data=upload"), "“upload” is not a built-in table"),
        (A_PICTURE.format("/grow", "tree"), "picture: The address must name a table"),
        (A_PICTURE.format("/forest?data=iris", "tree"), "picture: For an ensemble"),
        (
            A_PICTURE.format("/grow?data=iris", "pie"),
            "picture, shows: This must be one of these values: 'tree'",
        ),
        (A_QUESTION % "right = true", "question 1, option 2, why: This key is missing"),
        (A_QUESTION % 'why = "y"', "question 1: A question needs exactly one option"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_broken_file_is_named_with_its_cause_and_the_rest_go_on(folder, content, cause):
    (folder / "03-id3.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    (folder / "sound.toml").write_text(BARE)
    course = load_course()
    [problem] = course.problems
    assert "“03-id3.toml”" in problem
    assert cause in problem
    assert list(course.entries) == [*BUILT_IN, "sound"]


def test_two_files_of_one_name_and_a_lost_folder_are_reported(folder, monkeypatch):
    for name in ("20-mine.toml", "21-mine.toml", "contents.toml"):
        (folder / name).write_text(BARE)
    assert [re.findall("“(.*?)”", problem) for problem in load_course().problems] == [
        ["21-mine.toml", "20-mine.toml"],
        ["contents.toml"],
    ]
    monkeypatch.setenv(LESSONS_VARIABLE, str(folder / "gone"))
    assert "“gone”" in load_course().problems[0]
    assert list(load_course().entries) == BUILT_IN


def test_the_manuals_example_shows_beside_a_broken_file_and_is_marked(folder):
    (folder / "mine.toml").write_text(EXAMPLE, "utf-8")
    (folder / "broken.toml").write_text("<b>")
    app = run_page("lessons", lesson="mine")
    assert any("“broken.toml” was not loaded" in text for text in words_on(app))
    assert "the tree is finished" in captions_on(app)[0]
    assert "is the best split at the root" in captions_on(app)[1]
    wrong, right = sorted(enumerate(load_course().entries["mine"].lesson.questions[0].options), key=_is_right)
    assert wrong[1].why in app.radio[0].set_value(wrong[0]).run().warning[0].value
    assert right[1].why in app.radio[0].set_value(right[0]).run().success[0].value
    assert any(wrong[1].why in text.value for text in app.markdown)


def _is_right(numbered):
    return numbered[1].right


@pytest.mark.parametrize(
    ("address", "shows", "caption"),
    [
        ("/grow?data=playtennis", "tree", "5 leaves, depth 2"),
        ("/compare?data=playtennis", "regions", "5 leaves, depth 2"),
        ("/grow?data=playtennis", "impurity", "0.940"),
        ("/grow?data=playtennis&tab=rules", "gains", "Outlook is the best split"),
        ("/grow?data=temperature", "thresholds", "Temperature ≤ 54 is the best split"),
        ("/grow?data=playtennis", "errors", "5 leaves"),
        ("/adaboost?data=boosting-toy", "errors", "3 rounds"),
        ("/grow?data=iris", "impurity", "This picture in “mine.toml” cannot be drawn."),
    ],
)
def test_each_kind_of_picture_of_release_0_3_opens_the_lesson_and_is_on_its_card(
    folder, address, shows, caption
):
    (folder / "mine.toml").write_text(A_PICTURE.format(address, shows))
    app = run_page("lessons", lesson="mine")
    assert "See." in words_on(app)
    assert caption in captions_on(app)[0]
    picture = load_course().entries["mine"].lesson.picture
    assert len(ElementTree.fromstring(thumbnail(picture))) > 0


def test_a_part_with_no_picture_keeps_the_nearest_one_and_a_lesson_with_none_has_no_player(folder):
    parts = [
        "",
        'show = "/grow?data=playtennis&step=2"',
        'show = "/limits?limits_tab=diagonal&limits_angle=10"',
    ]
    (folder / "mine.toml").write_text(BARE + "".join(f'[[part]]\ntext = "Go."\n{one}\n' for one in parts))
    assert ["0.940 bits" in one for one in captions_on(run_page("lessons", lesson="mine"))] == [True] * 4
    (folder / "mine.toml").write_text(A_LINK.format("/practice"))
    assert "lesson-player" not in [one.key for one in components_on(run_page("lessons", lesson="mine"))]


def test_a_link_to_no_lesson_gives_the_list():
    assert any("There is no lesson “**x**”" in text for text in words_on(run_page("lessons", lesson="**x**")))
    for odd in ({"lesson": "x", "lesson_link": 1}, {"lesson": "trees", "lesson_link": 99}):
        assert [one.proto.page for one in run_page("grow", **odd).get("page_link")] == ["lessons"]
