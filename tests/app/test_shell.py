from app_running import run_page
from treetutor_app.sitemap import PAGES

SMALL = {"data": "playtennis", "limits_tab": "formula"}
SMALL |= {f"{method}_n_estimators": 2 for method in ("forest", "ada", "boost")}


def test_every_page_opens_on_a_small_table():
    for page in PAGES:
        app = run_page(page, is_unfolded=False, **SMALL)
        assert app.session_state["link"].page == page
        assert app.main.children, page
