"""What surrounds every page: the navigation, and keeping the address in step with the settings."""

import json
from copy import copy

import streamlit as st
from starlette.requests import Request
from starlette.responses import RedirectResponse
from starlette.routing import Route

from treetutor.text.language import ENGLISH, cache_by_language, current_language
from treetutor.text.messages import tr
from treetutor_app.locations import STATIC, page_script
from treetutor_app.server.admission import run_in_order
from treetutor_app.server.caches import new_screen
from treetutor_app.server.streamlit_insides import page_asked_for
from treetutor_app.sitemap import HOME, MENUS, PAGES
from treetutor_app.state import link
from treetutor_app.state.carry_over import carry_over
from treetutor_app.state.language import choose_language
from treetutor_app.views.lessons.banner import lesson_banner
from treetutor_app.views.lessons.course.place import note_arrival
from treetutor_app.widgets.language_menu import language_menu, translation_notice
from treetutor_app.widgets.page_scripts import page_scripts
from treetutor_app.widgets.player.presenting import presenter


async def _go_home(request: Request) -> RedirectResponse:
    return RedirectResponse(f"./?{request.url.query}")


# Streamlit serves the home page at the root alone, and would answer its name with "Page not found".
HOME_BY_NAME = Route(f"/{HOME}", _go_home)


@run_in_order()
@new_screen()
@link.cached_for_run()
def main() -> None:
    choose_language()
    st.set_page_config(page_icon=str(STATIC / "icon.svg"), layout="wide", initial_sidebar_state=250)
    st.logo(str(STATIC / "logo.svg"), size="large")
    st.html(_styles())
    pages = {path: copy(_page(path)) for path in PAGES}
    if link.is_from_menu() and (next_page := page_asked_for(pages)) and next_page != link.current_page():
        carry_over(next_page)
    before = link.read_address()
    page = st.navigation(
        {str(menu): [pages[path] for path in paths] for menu, paths in MENUS.items()},
        position="top",
        expanded=True,
    )
    path = page.url_path or HOME
    _name_open_page(path)
    link.arrive(path)
    note_arrival(before)
    if (wanted := link.take_redirect()) in pages and pages[wanted] != page:
        # The switch empties the address as the menu does, but what it opens is a link.
        link.arrive(wanted)
        st.switch_page(pages[wanted])
    st.container(key="menu-script").html(STATIC / "menu.html", unsafe_allow_javascript=True)
    language_menu()
    presenter(path)
    page_scripts()
    lesson_banner(path)
    page.run()
    translation_notice()
    link.publish()


@cache_by_language()
def _styles() -> str:
    """Join the style sheets into one element, large enough for the browser to cache."""
    names = ["page", "lessons", "presenting", *["streamlit_words"] * (current_language() != ENGLISH)]
    sheets = ((STATIC / f"{name}.css").read_text("utf-8") for name in names)
    words = {
        "menu": tr("Menu and settings"),
        "pinch": tr("Pinch to zoom"),
        "zoom-out": tr("Tap twice to zoom out"),
        "upload": tr("Upload", context="button"),
        "upload-limit": tr("Up to {size} MB", size=st.get_option("server.maxUploadSize")),
        "stop": tr("Stop", context="button"),
        "no-results": tr("No results"),
        "select-all": tr("Select all"),
        "enter": tr("Press {keys} to apply", keys="Enter"),
        "control-enter": tr("Press {keys} to apply", keys="Ctrl+Enter"),
    }
    variables = "".join(f"--words-{name}: {_css_string(text)};" for name, text in words.items())
    return f"<style>:root {{ {variables} }}{''.join(sheets)}</style>"


def _css_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


@cache_by_language()
def _page(path: str) -> st.Page:
    """Make a page once, since that searches the disk. Streamlit changes it, so each run takes a copy."""
    return st.Page(page_script(path), title=str(PAGES[path]), url_path=path, default=path == HOME)


def _name_open_page(path: str) -> None:
    """Show the open page's title in the browser's tab and on its menu, which Streamlit does not."""
    st.set_page_config(f"{PAGES[path]} · TreeTutor")
    place = next(place for place, paths in enumerate(MENUS.values(), 1) if path in paths)
    menu = f'.rc-overflow-item:nth-child({place}) [data-testid="stTopNavSection"] p'
    ending = _css_string(tr(": {page}", context="after a menu's title", page=PAGES[path]))
    st.html(f"<style>{menu} {{ font-weight: 700; }} {menu}::after {{ content: {ending}; }}</style>")
