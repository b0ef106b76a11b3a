"""Streamlit's empty page, with one rule more: it shows nothing until the app's styles have come.

They travel as HTML, whose script the browser fetches only when it first meets some. Headings and Markdown
need none, so they would be drawn before that, unstyled, and then jump.
"""

from functools import cache

from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.routing import Route

from treetutor_app.server.streamlit_insides import empty_page
from treetutor_app.sitemap import HOME, PAGES

# page.css ends the animation. By itself it ends too, so that a page that failed can say why.
_RULE = (
    "<style>@keyframes unstyled { from, to { opacity: 0; } }"
    '[data-testid="stMain"], [data-testid="stSidebar"] { animation: var(--until-styled, unstyled 8s); }'
    "</style>"
)


@cache
def _page() -> str:
    return empty_page().replace("</head>", f"{_RULE}</head>")


async def _serve(_: Request) -> HTMLResponse:
    return HTMLResponse(_page(), headers={"Cache-Control": "no-cache"})


PAGE_ROUTES = [Route("/" if path == HOME else f"/{path}", _serve) for path in PAGES]
