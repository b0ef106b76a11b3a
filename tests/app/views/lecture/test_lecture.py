"""A lecture: how its list is read, and where a clicker's orders lead."""

import hashlib
import json
import random
from urllib.parse import urlsplit

import pytest

from app_running import run_page, upload, words_on
from treetutor.data.editing.link_encoding import bytes_to_link_text
from treetutor_app.sitemap import PAGES
from treetutor_app.state.lecture.listing import MOST_LINKS, LectureLink, read_lecture, write_lecture

IRIS = {"data": "iris"}


@pytest.mark.parametrize(
    ("line", "stop"),
    [
        ("/impurity", LectureLink("", "impurity", {})),
        ("http://localhost:8501", LectureLink("", "grow", {})),
        ("Iris: http://localhost:8501/?data=iris", LectureLink("Iris", "grow", IRIS)),
        ("localhost:8501/prune?data=iris#tabs - Iris + 6", LectureLink("Iris", "prune", IRIS, True, 6)),
        ("- [Iris](https://trees.example/forest?data=iris)", LectureLink("Iris", "forest", IRIS)),
        ("Yes / No\t`/build?data=iris`\t+0", LectureLink("Yes / No", "build", IRIS, False, 0)),
        ("붓꽃：/grow?data=iris&lecture=abc&lecture_link=3", LectureLink("붓꽃", "grow", IRIS)),
        ("<b>Bold</b> *now* /grow", LectureLink("<b>Bold</b> *now*", "grow", {})),
        ("https://class.example/trees/?step=2", LectureLink("", "grow", {"step": "2"})),
        ("https://class.example/trees/prune", LectureLink("", "prune", {})),
    ],
)
def test_a_line_is_read_as_people_paste_it(line, stop):
    assert read_lecture(f"\n{line}\r\n", "https://class.example/trees/") == (stop,)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("/grow\n\nEntropy", "Line 3: There is no link"),
        ("javascript:alert(1)", "is no link"),
        ("//elsewhere.example/grow", "is no link"),
        ("https://elsewhere.example/", "does not lead to a page of this app"),
        ("https://elsewhere.example/wiki/forest", "does not lead to a page of this app"),
        ("/grow/../../etc", "does not lead to a page of this app"),
        ("http://[oops/grow", "cannot be read"),
        ("/lecture", "leads to the Lecture page"),
        ("/grow /prune", "more than one link"),
        ("x" * 81 + " /grow", "title has more than 80"),
        ("/grow\n" * (MOST_LINKS + 1), "this has 101"),
        (" \n", "this has 0"),
        ("x" * 100_001, "at most 100,000 characters"),
    ],
    ids=range(13),
)
def test_a_bad_list_is_refused_with_the_reason(text, reason):
    with pytest.raises(ValueError, match=reason):
        read_lecture(text)


def test_whatever_is_read_stays_in_the_app_and_survives_being_kept():
    pieces = ["/", "//", "grow", "/prune", "http://", "a.example", ":1", "?", "data=", "&", "#tabs"]
    pieces += [" ", " +2", "%0A", "é", "(", ")", "[", "]", "`", "-", "\\", "@", ",", "|", ":"]
    draw, n_read = random.Random(0), 0
    for _ in range(20_000):
        try:
            stops = read_lecture("".join(draw.choices(pieces, k=draw.randint(1, 7))))
        except ValueError:
            continue
        n_read += 1
        address = urlsplit(stops[0].link)
        assert (address.scheme, address.netloc, address.path[1:] in PAGES) == ("", "", True)
        assert read_lecture(write_lecture(stops)) == stops
    assert n_read > 300


def shown(app, name):
    return next(json.loads(c.proto.json) for c in app.get("bidi_component") if c.proto.component_name == name)


def order(app, text):
    app.session_state["presenter.order"] = text
    app.run()
    assert not app.exception
    return app


def lecture_of(text):
    return run_page("lecture", lecture=bytes_to_link_text(text.encode()))


def test_a_link_is_played_from_its_step_and_is_come_back_to_at_its_end():
    app = order(lecture_of("/grow?data=playtennis&step=3 +4\n/impurity?impurity_counts=3,4\n/grow"), "open 1")
    player = shown(app, "player")
    assert (player["cue"]["step"], player["span"]) == (2, {"link": 1, "first": 2, "last": 6})
    assert "4 of the 7 rows" in words_on(order(app, "next"))[0]
    # Its own counts are not replaced by the page's examples.
    assert shown(order(app, "next"), "presenter")["title"] == "3 of 3 · Grow"
    assert shown(order(app, "next"), "presenter")["link"] == 3
    assert shown(order(order(app, "back"), "back"), "player")["cue"]["step"] == 6


def test_an_ended_lecture_leaves_the_address_and_waits_on_its_page():
    app = order(lecture_of("Mine /grow?data=iris"), "open 1")
    assert set(app.query_params) == {"data", "lecture", "lecture_link"}
    assert set(order(app, "leave").query_params) == {"data"}
    app.session_state["link"].redirect = "lecture"
    assert app.run().text_area[0].value == "Mine  /grow?data=iris"
    assert "lecture" in app.query_params


def test_outside_a_lecture_the_clicker_goes_through_examples_and_then_views():
    app = run_page("impurity", impurity_counts="13,1")
    assert "11 of the 14 rows" in words_on(order(app, "next"))[0]
    assert "6 of the 10 rows" in words_on(order(app, "next"))[0]
    assert "11 of the 14 rows" in words_on(order(app, "back"))[0]


def test_a_refused_list_stays_in_its_box_and_a_damaged_one_is_named():
    app = run_page("lecture")
    app.text_area[0].set_value("/grow\n/nowhere").run()
    assert app.text_area[0].value == "/grow\n/nowhere"
    assert "Line 2: The link does not lead to a page of this app." in words_on(app)
    assert any("damaged" in text for text in words_on(run_page("lecture", lecture="abc", lecture_link=2)))


def test_a_title_stays_text():
    outline = shown(lecture_of("<img src=x> /grow"), "outline")
    assert "&lt;img src=x&gt;" in outline
    assert "<img" not in outline


def test_a_step_is_previewed_and_edited_and_a_title_with_a_link_loses_nothing():
    app = lecture_of("First /grow?data=playtennis&step=4 +0\n/build")
    preview = shown(app, "preview")
    assert (preview["step"], "is the best split" in preview["frames"]["3"]["caption"]) == (3, True)
    app.text_input[0].set_value("근: Yes / No").run()
    app.number_input[0].set_value(None).run()
    app.checkbox[0].check().run()
    edited = "근: Yes / No  /grow?data=playtennis&step=4#tabs\n/build"
    assert app.text_area[0].value == edited
    app.text_input[0].set_value("See /prune").run()
    assert any("cannot hold a link" in text for text in words_on(app))
    assert app.text_area[0].value == edited


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("/build", "no preview"),
        ("/forest?forest_tree=2", "no preview"),
        ("/grow?data=upload", "upload it again"),
    ],
)
def test_a_step_that_cannot_be_previewed_says_so(line, reason):
    assert any(reason in text for text in words_on(lecture_of(line)))


def test_a_lecture_asks_for_its_table_before_it_starts():
    content = "날씨,외출\n맑음,예\n비,아니요\n맑음,예\n비,아니요\n".encode()
    own = f"/grow?data=upload&file={hashlib.sha256(content).hexdigest()[:16]}&name=mine.csv&reader=2"
    app = lecture_of(f"/grow?data=playtennis\n{own}\n{own}&step=2")
    assert any("Upload mine.csv before you start" in text for text in words_on(app))
    upload(app, "mine.csv", content + b"x,y", "lecture")
    assert any("made with a different file" in text for text in words_on(app))
    upload(app, "renamed.csv", content, "lecture")
    assert not app.file_uploader
    assert "외출" in str(shown(order(app, "open 2"), "player"))


def test_the_example_is_edited_under_its_translated_titles():
    assert run_page("lecture", lang="ko").text_input[0].value == "엔트로피"


def test_a_page_without_a_player_can_be_added():
    app = run_page("impurity", impurity_counts="3,4")
    app.button(key="add-to-lecture").click().run()
    app.session_state["link"].redirect = "lecture"
    assert app.run().text_area[0].value == "/impurity?impurity_counts=3,4  +0"
