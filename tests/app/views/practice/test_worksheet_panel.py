from app_running import run_page, words_on


def test_a_table_with_too_few_variants_is_refused_in_words():
    app = run_page("practice", practice_tab="worksheets", practice_on="table", data="temperature")
    next(button for button in app.button if button.label == "Make the set").click().run()
    assert any("different exercises, not 30" in text for text in words_on(app))


def test_the_factor_of_alpha_is_asked_only_while_adaboost_is_a_topic():
    app = run_page("practice", practice_tab="worksheets", topic="id3")
    for topics, is_asked in ((["id3"], False), (["id3", "adaboost"], True), (["gain"], False)):
        app.multiselect(key="worksheets.topics.id3").set_value(topics).run()
        assert any("½" in box.label for box in app.checkbox) == is_asked
