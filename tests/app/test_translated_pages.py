"""Every page opens in every language, and says that its translation is model-written."""

import pytest

from app_running import run_page
from treetutor_app.sitemap import PAGES


@pytest.mark.parametrize("code", ["ko", "zh", "ja"])
@pytest.mark.parametrize("page", PAGES)
def test_a_page_opens_translated_and_says_how_to_correct_it(page, code):
    assert f"locales/{code}.po" in run_page(page, lang=code).main.caption[-1].value


def test_an_english_page_has_no_such_notice():
    assert not [caption for caption in run_page("grow").caption if ".po" in caption.value]
