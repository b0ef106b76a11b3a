import re
import unicodedata

import pytest

from app_running import run_page, words_on
from treetutor_app.locations import LESSONS_VARIABLE
from treetutor_app.views.lessons.course.glossary import search
from treetutor_app.views.lessons.course.syllabus import load_course

COURSE = load_course()


def test_every_term_is_found_first_by_each_of_its_names_and_has_a_lesson():
    for term in COURSE.terms:
        assert term.lesson in COURSE.entries
        for name in (term.name, term.ko, term.zh, term.ja):
            assert name
            assert search(COURSE.terms, name)[0] is term, name


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("  CROSS validation ", "Cross-validation"),
        ("정보이득", "Information gain"),
        (unicodedata.normalize("NFD", "가지치기"), "Pruning"),
        ("決策樹", "Decision tree"),
        ("えんとろぴー", "Entropy"),
        ("ﾊﾞｷﾞﾝｸﾞ", "Bagging"),
        ("ＩＤ３", "ID3"),
        ("replacement drawn", "Bootstrap sample"),
    ],
)
def test_a_term_is_found_as_people_type_it(typed, name):
    assert search(COURSE.terms, typed)[0].name == name


def test_the_page_searches_and_a_lecturers_terms_stay_text(tmp_path, monkeypatch):
    monkeypatch.setenv(LESSONS_VARIABLE, str(tmp_path))
    (tmp_path / "glossary.toml").write_text(
        '[[term]]\nname = "entropy"\nmeans = "<i>Ours</i>"\nko = "무질서"'
    )
    app = run_page("lessons", lesson="glossary")
    assert any(f"{len(COURSE.terms)} terms" in text and "model-written" in text for text in words_on(app))
    app.text_input[0].set_value("무질서").run()
    [cards] = [one.proto.body for one in app.get("html") if one.proto.body.startswith("<dl")]
    assert cards.count("<dt>") == 1
    assert "&lt;i&gt;Ours" in cards
    assert "No term matches “.*”. Try a part of the word." in words_on(
        app.text_input[0].set_value(".*").run()
    )


@pytest.mark.parametrize(
    ("language", "names"),
    [("en", ["엔트로피", "熵", "エントロピー"]), ("ja", ["Entropy", "엔트로피", "熵"])],
)
def test_a_card_gives_the_term_in_the_other_languages(language, names):
    app = run_page("lessons", lesson="glossary", lang=language).text_input[0].set_value("entropy").run()
    [cards] = [one.proto.body for one in app.get("html") if one.proto.body.startswith("<dl")]
    assert re.findall(r"<span lang=[^>]*>([^<]*)", cards.split("</div>")[0]) == names
