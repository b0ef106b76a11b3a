"""What the printable HTML files share."""

from functools import cache
from importlib.resources import files

from treetutor.text.markup import RichText


@cache
def print_styles() -> str:
    return files(__package__).joinpath("printing.css").read_text(encoding="utf-8")


def with_details_open(wording: RichText) -> str:
    """Return the HTML with every <details> open, for printing."""
    return wording.html.replace("<details>", "<details open>")
