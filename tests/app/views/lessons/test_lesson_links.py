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
# For each link in order: the table in the sidebar, and what the page must say at the step that it opens on.
LANDINGS = {
    "trees": [
        ("playtennis", "PlayTennis: 14 rows"),
        ("playtennis", "starts at the root", "OutlookSunny", "HumidityHigh"),
        ("playtennis", "the tree is finished", "one for each leaf"),
    ],
    "impurity": [
        (None, "bits of surprise"),
        ("playtennis", "The entropy at the root is 0.940 bits"),
        (None, "entropy 0.940, Gini 0.459"),
    ],
    "id3": [
        ("playtennis", "Outlook is the best split at the root. Its gain"),
        ("playtennis", "Humidity is the best split at this node. Its gain, 0.971"),
        ("playtennis", "at the root", "Temperature"),
        (None, "how much a split tells"),
    ],
    "c45": [
        ("temperature", "Temperature ≤ 54 is the best split at the root"),
        (None, "Day", "0.247", "0.156"),
        ("votes", "2 branches: n (252.825) and y (181.175)"),
    ],
    "cart": [
        ("loan-default", "ties with AnnualIncome at a gain of 0.120", "Single, Divorced"),
        ("iris", "sends the rows down 2 branches", "all setosa"),
        ("wine", "A: flavanoids ≤ 1.57 is the best split at the root", "B's choice, proline"),
        ("ten-steps", "x ≤ 6.5 is the best split at the root"),
    ],
    "overfitting": [
        ("moons", "the tree is finished"),
        ("german-credit", "Training accuracy 100.0%", "Cross-validated accuracy 68.9%"),
        ("moons", "The grown tree has 9 leaves", "30 test rows"),
    ],
    "pruning": [
        ("moons", "makes 3 errors on the validation rows that reach it; a leaf would make 0"),
        ("contact-lenses", "2.250 estimated errors. A leaf would have 2.044"),
        ("moons", "is the weakest link"),
    ],
    "bagging": [
        (None, "Tree 1", "Forest 1"),
        ("playtennis", "Draw 1 of 14"),
        ("moons", "50 trees average", "14.0%, against 18.0%"),
    ],
    "forests": [
        ("wine", "root may choose from 3 of the 13 attributes"),
        ("wine", "100 trees average", "The correlation is of being wrong"),
        ("wine", "100 trees average", "shuffl"),
    ],
    "adaboost": [
        ("boosting-toy", "Tree 1 gets rows", "e = 0.3"),
        ("boosting-toy", "mistakes now carry 50.0% of the weight", "0.1667"),
        ("boosting-toy", "The vote of 3 trees"),
    ],
    "gradient-boosting": [
        ("rent", "In round 1 a residual is"),
        ("rent", "falls from 94,576 to 9,895"),
        ("sine", "The run reaches its limit", "A high rate"),
    ],
    "limits": [
        (None, "only by stairs"),
        (None, "true when A and B differ", "the early stopper never starts"),
        (None, "Greedy search does not find the best tree"),
        (None, "finds none of the rare ones"),
        (None, "X is a grandparent of Y"),
    ],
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
    shown = " ".join(str(one.proto) for one in (*reading.get("html"), *components_on(reading)))
    assert reading.get("plotly_chart") or "<svg" in shown or "<figure" in shown, "no picture"
    offered = [address for address in links_on(reading).values() if address[0] != "lessons"]
    onward = [*offered[1:], ("lessons", {})]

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
        assert [one for label, one in strip.items() if label.startswith(("Next link", "Questions"))] == [
            next_one
        ]


def test_a_tree_built_by_hand_comes_along_but_does_not_stand_in_for_the_lessons():
    built = {"built_abcdef": "moves", "my_tree": "yes", "data": "iris"}
    offered = links_on(run_page("lessons", lesson="id3", **built)).values()
    assert all(choices["built_abcdef"] == "moves" for _, choices in offered)
    assert all((choices.items() >= built.items()) == (page == "lessons") for page, choices in offered)
