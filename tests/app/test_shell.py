from app_running import run_page
from treetutor_app.sitemap import PAGES

SMALL = {"data": "playtennis", "forest_n_estimators": 2, "ada_n_estimators": 2, "boost_n_estimators": 2}


def test_every_page_opens_on_a_small_table():
    for page in PAGES:
        app = run_page(page, is_unfolded=False, **SMALL)
        assert app.session_state["link"].page == page
        assert app.main.children, page
