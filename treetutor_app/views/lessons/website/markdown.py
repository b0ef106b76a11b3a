"""A lesson's Markdown as HTML, with its formulas as MathML, which needs no script or font."""

from html import unescape
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from treetutor.text.markup import escape


def _mathml(latex: str, options: dict[str, bool]) -> str:
    try:
        formula = convert_to_element(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # the library's errors have no common class
        return f"<code>{escape(latex)}</code>"
    # The library leaves signs as entities, and its own writer would let HTML in \text{} through.
    for element in formula.iter():
        element.text = unescape(element.text or "")
        element.attrib.pop("href", None)
    return tostring(formula, "unicode", method="html")


_PARSER = MarkdownIt("js-default").use(dollarmath_plugin, renderer=_mathml, double_inline=True)


def block(text: str) -> Markup:
    return Markup(_PARSER.render(text))


def inline(text: str) -> Markup:
    return Markup(_PARSER.renderInline(text))
