"""Our wording as LaTeX, read from its HTML and MathML so that no sentence is written twice.

It knows the few elements that `text.markup` and `text.maths` make, and refuses any other.
"""

import re
from html.entities import html5
from xml.etree.ElementTree import Element, fromstring

from treetutor.export.documents.labels import printable
from treetutor.export.documents.latex_text import SIGNS, escape_latex
from treetutor.text.markup import Part, as_rich_text

PREAMBLE = r"""\usepackage{amsmath, adjustbox, booktabs, longtable, needspace}
\newenvironment{indented}
  {\list{}{\leftmargin=1em \topsep=0pt \partopsep=0pt \parsep=\parskip}\item}{\endlist}"""

# Each # is the element's content.
_PROSE = {
    "b": r"\textbf{#}",
    "i": r"\textit{#}",
    "sub": r"\textsubscript{#}",
    "sup": r"\textsuperscript{#}",
    "small": r"{\small #}",
    "h3": "\\Needspace{4\\baselineskip}\\smallskip\\textbf{#}\\par\\nopagebreak\n",
    **dict.fromkeys(("section", "details"), "\\begin{indented}\n#\\end{indented}\n"),
    "summary": "\\textit{#}\\par\\nopagebreak\n",
    "p": "#\n\n",
    "wbr": r"\allowbreak ",
    **dict.fromkeys(("div", "span", "td", "th"), "#"),
}
_LAYOUTS = {
    "mfrac": r"\frac{{{}}}{{{}}}",
    "msup": "{{{}}}^{{{}}}",
    "msub": "{{{}}}_{{{}}}",
    "munder": "{}_{{{}}}",
    "munderover": "{}_{{{}}}^{{{}}}",
}
_MAX_ROWS_KEPT_TOGETHER = 40


def wording_latex(part: Part) -> str:
    # Two things in our HTML are not XML.
    html = as_rich_text(part).html.replace("<wbr>", "<wbr/>").replace("&ensp;", html5["ensp;"])
    return _prose(fromstring(f"<div>{html}</div>")).strip()


def _prose(element: Element) -> str:
    if element.tag == "table":
        return _table(element)
    if element.tag == "math":
        style = r"\displaystyle " if element.get("displaystyle") else ""
        # The empty groups let a sign at either end be spaced as if the next piece were there.
        return f"${style}{{}}{_row(element)}{{}}$"
    if element.get("class") == "branches":
        return "\\newline\n".join(map(_prose, element)) + "\n\n"
    content = _text(element.text) + "".join(_prose(child) + _after(child) for child in element)
    if element.get("class") == "formula":
        return f"{{\\raggedright\\leftskip=1em\\lineskip=4pt\\lineskiplimit=4pt {content}\\par}}\n\n"
    return _PROSE[element.tag].replace("#", content)


def _after(element: Element) -> str:
    """Convert the text after an element. Line ends between blocks are dropped."""
    is_block = element.tag in ("p", "h3", "table", "section", "details", "summary", "div")
    return _text((element.tail or "").strip("\n") if is_block else element.tail)


def _text(text: str | None) -> str:
    return escape_latex(re.sub("[\n\t]", " ", printable(text or "")))


def _table(table: Element) -> str:
    rows = list(table.iter("tr"))
    head, *body = (" & ".join(_cell(cell, row) for cell in row) + r" \\" for row in rows)
    columns = "{@{}" + "l" * len(rows[0]) + "@{}}"
    if len(body) > _MAX_ROWS_KEPT_TOGETHER:
        opening, closing = rf"\begin{{longtable}}[l]{columns}", r"\end{longtable}"
        rule = r"\midrule\endhead"
    else:
        opening = rf"\adjustbox{{max width=\linewidth}}{{\begin{{tabular}}{columns}"
        rule, closing = r"\midrule", r"\end{tabular}}"
    return "\n".join([opening, r"\toprule", head, rule, *body, r"\bottomrule", closing, "\n"])


def _cell(cell: Element, row: Element) -> str:
    content, span = _prose(cell), int(cell.get("colspan", 1))
    if cell.tag == "th" or "winner" in row.get("class", ""):
        content = rf"\textbf{{{content}}}"
    return rf"\multicolumn{{{span}}}{{l}}{{{content}}}" if span > 1 else content


def _row(element: Element) -> str:
    return "".join(map(_maths, element))


def _maths(element: Element) -> str:
    text = element.text or ""
    match element.tag:
        case "mrow" if "border-top" in element.get("style", ""):
            return rf"\sqrt{{{_row(element)}}}"
        case "mrow" | "mstyle":
            return _row(element)
        case "mspace":
            return r"\,"
        case "mo":
            return _operator(element)
        case "mn" if re.fullmatch(r"[\d.,]+", text, re.ASCII):
            return text.replace(",", "{,}")
        case "mi" if re.fullmatch("[A-Za-z]", text):
            return text
        case "mi" | "mn" | "mtext":
            return rf"\text{{{_text(text)}}}"
    return _LAYOUTS[element.tag].format(*map(_maths, element))


def _operator(element: Element) -> str:
    sign = element.text or ""
    if sign == "√":
        return ""  # drawn with the roofed row that follows
    if sign in "()" and element.get("mathsize"):
        return r"\left(" if sign == "(" else r"\right)"
    if element.get("form") == "prefix":
        return f"{{{SIGNS[sign]}}}"
    if sign in SIGNS:
        return f"{SIGNS[sign]} "
    return sign if re.fullmatch("[=+<>()|/,]", sign) else rf"\text{{{_text(sign)}}}"
