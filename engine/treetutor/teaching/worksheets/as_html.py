"""Papers as one printable HTML file that needs no network."""

from collections.abc import Sequence
from importlib.resources import files

import jinja2

from treetutor.drawing.svg import tree_svg
from treetutor.export.documents.printing import print_styles, with_details_open
from treetutor.teaching.worksheets.papers import BlankQuestion, Block, NewPage, Paper, Section, SolvedQuestion
from treetutor.text.language import current_language
from treetutor.text.markup import RichText, escape
from treetutor.tree.tree import Tree

_TEMPLATE: jinja2.Template = jinja2.Template(
    files(__package__).joinpath("paper.html").read_text(encoding="utf-8"), autoescape=True, trim_blocks=True
)


def as_html(papers: Sequence[Paper]) -> str:
    styles, language = print_styles(), current_language()
    return _TEMPLATE.render(
        papers=papers, pages=_pages, block_html=_block, shared_styles=styles, language=language
    )


def _pages(paper: Paper) -> list[tuple[list[Block], list[Block]]]:
    """For each page, what it gives and the questions that share the rest of it."""
    pages: list[tuple[list[Block], list[Block]]] = [([], [])]
    for block in paper.blocks:
        if isinstance(block, NewPage):
            pages.append(([], []))
        else:
            pages[-1][isinstance(block, BlankQuestion)].append(block)
    return pages


def _block(block: Block) -> str:
    match block:
        case RichText():
            return with_details_open(block)
        case Section(title):
            return f"<h2>{escape(title)}</h2>"
        case BlankQuestion(prompt, room, line):
            field = f'<span class="field">{escape(line)}</span>' if line else ""
            space = f'<div class="room" style="flex-grow:{room}">{field}</div>'
            return f'<div class="question blank">{prompt.html}{space}</div>'
        case SolvedQuestion(prompt, answer, working):
            asked = f'<div class="asked">{prompt.html}<p class="decision">{answer.html}</p></div>'
            return f'<div class="question solved">{asked}{with_details_open(working)}</div>'
    assert isinstance(block, Tree)
    return f"<figure>{tree_svg(block, for_paper=True)}</figure>"
