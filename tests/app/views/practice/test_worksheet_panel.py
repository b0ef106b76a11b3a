from app_running import run_page, words_on


def test_a_table_with_too_few_variants_is_refused_in_words():
    app = run_page("practice", practice_tab="worksheets", practice_on="table", data="temperature")
    next(button for button in app.button if button.label == "Make the set").click().run()
    assert any("different exercises, not 30" in text for text in words_on(app))
