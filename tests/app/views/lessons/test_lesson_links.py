"""Following each link of each built-in lesson, as the Lessons page offers it."""

import html
import json
import re
from urllib.parse import parse_qsl

import pytest

from app_running import components_on, open_tabs, run_page, step_shown, words_on
from treetutor_app.sitemap import HOME
from treetutor_app.state import link
from treetutor_app.views.lessons.course.syllabus import load_course

COURSE = load_course()
# For each link in order: the table in the sidebar, and the figures that the page opens on.
LANDINGS = {
    "trees": [("playtennis", "14 rows"), ("playtennis", "Row 1"), ("playtennis", "5 rules")],
    "impurity": [(None, "surprise"), ("playtennis", "0.940"), (None, "0.940", "0.459")],
    "id3": [("playtennis", "0.247"), ("playtennis", "0.971"), ("playtennis", "Temperature"), (None, "gain")],
    "c45": [("temperature", "≤ 54"), (None, "Day", "0.247", "0.156"), ("votes", "252.825")],
    "cart": [
        ("loan-default", "0.120", "Single, Divorced"),
        ("iris", "≤ 2.45"),
        ("wine", "flavanoids", "proline"),
        ("ten-steps", "≤ 6.5"),
    ],
    "overfitting": [
        ("moons", "25 leaves"),
        ("german-credit", "100.0%", "68.9%"),
        ("exam", "13 leaves"),
        (None, "underfit"),
    ],
    "pruning": [("exam", "2 errors"), ("contact-lenses", "2.250", "2.044"), ("exam", "weakest link")],
    "bagging": [(None, "Tree 1", "Forest 1"), ("playtennis", "pick 1 of 14"), ("moons", "14.0%", "18.0%")],
    "forests": [("wine", "3 of the 13"), ("wine", "correlation"), ("wine", "shuffl")],
    "adaboost": [("boosting-toy", "e = 0.3"), ("boosting-toy", "0.1667"), ("boosting-toy", "3 trees")],
    "gradient-boosting": [("rent", "+582"), ("rent", "94,576", "9,895"), ("sine", "high rate")],
    "newton-boosting": [
        ("rent", "−582"),
        ("rent", "291"),
        ("rent", "1 split is pruned"),
        ("diabetes", "LightGBM always"),
        (None, "Newton"),
    ],
    "limits": [(None, "89.4%"), (None, "XOR"), (None, "Greedy"), (None, "97.0%"), (None, "grandparent")],
}


def links_on(app):
    found = [element.proto for element in app.get("page_link")]
    return {one.label: (one.page or HOME, dict(parse_qsl(one.query_string))) for one in found}


def said_on(app):
    """The player's present step, formulas, and the page's own text."""
    texts = []
    for data in (json.loads(element.proto.json) for element in components_on(app)):
        if isinstance(data, str):
            texts.append(data)
        elif "frames" in data:
            texts += step_shown(data)
    plain = [html.unescape(re.sub("<[^>]+>", "", text)) for text in texts]
    return "\n".join([*plain, *words_on(app.main), *(f"{one.label} {one.value}" for one in app.metric)])


@pytest.fixture
def understood(monkeypatch):
    """The choices that a page read and took as they were written. It would pass over any other in silence."""
    names, get_or = set(), link.Param.get_or

    def noting(param, default):
        value, text = get_or(param, default), link.values().get(param.name)
        if text is not None and param.write(value) in (text, f"{text}.0"):
            names.add(param.name)
        return value

    monkeypatch.setattr(link.Param, "get_or", noting)
    return names


@pytest.mark.parametrize("slug", COURSE.entries)
def test_each_link_lands_where_the_lesson_says(slug, understood):
    entry, reading = COURSE.entries[slug], run_page("lessons", lesson=slug)
    offered = [address for address in links_on(reading).values() if address[0] != "lessons"]
    onward = [*offered[1:], ("lessons", {"lesson": slug, "lesson_link": str(len(offered) + 1)})]

    for (page, choices), (table, *phrases), next_one in zip(offered, LANDINGS[slug], onward, strict=True):
        understood.clear()
        app = run_page(page, **choices)
        assert understood >= set(choices)
        assert open_tabs(app) >= {text for name, text in choices.items() if name.endswith("tab")}
        assert [box.value for box in app.sidebar.selectbox if box.label == "Data"] == (
            [table] if table else []
        )
        assert [phrase for phrase in phrases if phrase not in said_on(app)] == [], said_on(app)
        strip = links_on(app)
        assert strip.pop(f"Lesson {entry.number}") == ("lessons", {})
        [leads_on] = [one for label, one in strip.items() if label.startswith(("Next link", "Questions"))]
        assert leads_on[0] == next_one[0]
        assert leads_on[1].items() >= next_one[1].items()


def test_a_tree_built_by_hand_comes_along_but_does_not_stand_in_for_the_lessons():
    built = {"built_abcdef": "moves", "my_tree": "yes", "data": "iris"}
    offered = links_on(run_page("lessons", lesson="id3", **built)).values()
    assert all(choices["built_abcdef"] == "moves" for _, choices in offered)
    assert all((choices.items() >= built.items()) == (page == "lessons") for page, choices in offered)
