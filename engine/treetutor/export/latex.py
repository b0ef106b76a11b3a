"""A tree as a LaTeX document drawn by the forest package. A large tree continues over several pages."""

import re
from collections.abc import Iterator

from treetutor.explain.numbers import MINUS
from treetutor.export import labels
from treetutor.export.pieces import Visit, pieces
from treetutor.tree.tree import Tree

# TeX has no length above 5.7 metres.
_LEVELS_ON_A_PAGE = 8
_NODES_ON_A_PAGE = 48

_SPELLINGS = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "#$%&_{}"},
        # In braces these neither join into ligatures, nor count as forest's or a line break's brackets.
        **{sign: f"{{{sign}}}" for sign in "[]*"},
        **{sign: f"{sign}{{}}" for sign in "-,"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "'": r"\textquotesingle{}",
        "`": r"\textasciigrave{}",
        "≤": r"$\leq$",
        "≥": r"$\geq$",
        MINUS: "$-$",
    }
)

# The first script that the names use picks the fonts to look for: Linux's, Windows's and macOS's.
_FONTS = {
    "[\u1100-\u11ff\u3130-\u318f\uac00-\ud7a3]": ("Noto Sans CJK KR", "Malgun Gothic", "Apple SD Gothic Neo"),
    "[\u3040-\u30ff\uff66-\uff9f]": ("Noto Sans CJK JP", "Yu Gothic", "Hiragino Sans"),
    "[\u2e80-\u9fff\uf900-\uffef]": ("Noto Sans CJK SC", "Microsoft YaHei", "Hiragino Sans GB"),
    "[^\x00-\x7f]": ("DejaVu Sans", "Noto Sans", "Arial"),
}

_STYLES = r"""\forestset{
  decision tree/.style={for tree={align=center, parent anchor=south, child anchor=north, l=0, l sep=6mm}},
  test/.style={draw},
  leaf/.style={draw, rounded corners, fill=black!8},
  folded/.style={draw, dashed},
  answer/.style={font=\small, inner sep=1pt},
}"""


def tree_latex(tree: Tree) -> str:
    pages = ["\n".join(_forest(tree, page)) for page in pieces(tree, _LEVELS_ON_A_PAGE, _NODES_ON_A_PAGE)]
    body = "\n".join(pages)
    compiler, fonts = _font_setup(body)
    return "\n".join(
        [
            f"% Compile with {compiler}.",
            r"\documentclass[multi=forest, border=4mm]{standalone}",
            *fonts,
            r"\usepackage{forest}",
            _STYLES,
            r"\begin{document}",
            body,
            "\\end{document}\n",
        ]
    )


def _font_setup(body: str) -> tuple[str, list[str]]:
    """The program that can set this text, and the lines that give it fonts."""
    for script, fonts in _FONTS.items():
        if re.search(script, body):
            choices = "".join(
                rf"\IfFontExistsTF{{{font}}}{{\setmainfont{{{font}}}}}{{%" "\n" for font in fonts
            )
            complaint = rf"\PackageError{{fontspec}}{{Install {fonts[0]}, or name another font here}}{{}}"
            return "xelatex", [
                r"\usepackage{fontspec}",
                r"\defaultfontfeatures[\rmfamily]{} % Quotes and dashes stay as typed.",
                choices + complaint + "}" * len(fonts),
            ]
    return "pdflatex", [r"\usepackage[T1]{fontenc}", r"\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}"]


def _forest(tree: Tree, visits: list[Visit]) -> Iterator[str]:
    """A branch's label is a node of its own, so that forest makes room for it."""
    yield r"\begin{forest} decision tree"
    for visit, next_depth in zip(visits, [*(visit.depth for visit in visits[1:]), 0], strict=True):
        lines = [labels.heading(tree, visit.node), labels.figures(tree, visit.node)]
        style = "leaf" if tree.is_leaf(visit.node) else "test"
        if visit.is_folded:
            style = "folded"
            lines.append(f"continued at node {visit.node}")
        elif visit.node and not visit.depth:
            lines.append(f"node {visit.node}")
        answer = f"[{_label(visit.condition.answer)}, answer " if visit.condition else ""
        n_closed = 2 * (visit.depth - next_depth + 1) - (next_depth == 0)
        yield f"{'  ' * visit.depth}{answer}[{_label(*lines)}, {style}{']' * n_closed}"
    caveat = _label(labels.training_caveat(tree))
    yield rf"\node[below=2mm, align=center, font=\scriptsize] at (current bounding box.south) {caveat};"
    yield r"\end{forest}"


def _label(*texts: str) -> str:
    lines = (re.sub("(?<= ) ", "~", line.translate(_SPELLINGS)) for line in labels.label_lines(*texts))
    return "{" + r"\\".join(lines) + "}"
