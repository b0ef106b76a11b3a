"""Papers as one LaTeX document."""

from collections.abc import Sequence

from treetutor.explain.counts import class_counts, format_size
from treetutor.export.documents.latex import FOREST_STYLES, forest_environments
from treetutor.export.documents.latex_text import with_fonts
from treetutor.export.documents.latex_wording import PREAMBLE, wording_latex
from treetutor.teaching.worksheets.papers import (
    BlankQuestion,
    Block,
    NewPage,
    Paper,
    Section,
    SolvedQuestion,
    counts_legend,
)
from treetutor.text.markup import RichText
from treetutor.tree.tree import Tree

_COMMANDS = r"""\setlength{\parindent}{0pt}
\setlength{\parskip}{5pt}
\raggedright
\raggedbottom
\pagestyle{myheadings}
\newcommand{\treeheight}{12cm}
\newcommand{\compact}{\renewcommand{\treeheight}{7cm}\renewcommand{\arraystretch}{0.85}\parskip=2pt}
\newcommand{\paper}[2]{\cleardoublepage\setcounter{page}{1}\markboth{#2}{#2}{\Large\bfseries #1}\par}
\DeclareRobustCommand{\field}[2]{#1~\rule{#2}{0.4pt}}
\newcommand{\blank}[3]{#1\par\nopagebreak\vspace{\stretch{#2}}\nopagebreak\hfill #3\par}
\newcommand{\solved}[2]{\Needspace{7\baselineskip}\medskip\hrule\smallskip #1\par #2\par}"""


def as_latex(papers: Sequence[Paper]) -> str:
    body = "\n\n".join(map(_paper, papers))
    compiler, fonts, body = with_fonts(body)
    if compiler == "xelatex":
        fonts.append(r'\XeTeXlinebreaklocale "zh" % Lines may break in text that has no spaces.')
    return "\n".join(
        [
            f"% Compile with {compiler}.",
            r"\documentclass[a4paper, twoside]{article}",
            *fonts,
            r"\usepackage[margin=2cm, headsep=4mm]{geometry}",
            r"\usepackage{forest}",
            PREAMBLE,
            FOREST_STYLES,
            _COMMANDS,
            r"\begin{document}",
            body,
            "\\end{document}\n",
        ]
    )


def _paper(paper: Paper) -> str:
    fields = "".join(rf"\field{{{wording_latex(one)}}}{{4.5cm}}\quad " for one in paper.fields)
    compact = [r"\compact"] if paper.fields else []  # so that an exercise fits on its page
    head = rf"\upshape\quad {fields}{wording_latex(paper.corner)}\quad"
    return "\n\n".join(
        [rf"\paper{{{wording_latex(paper.title)}}}{{{head}}}", *compact, *map(_block, paper.blocks)]
    )


def _block(block: Block) -> str:
    match block:
        case RichText():
            return wording_latex(block)
        case NewPage():
            return r"\clearpage"
        case Section(title):
            return rf"\Needspace{{12\baselineskip}}\section*{{{wording_latex(title)}}}"
        case BlankQuestion(prompt, room, line):
            field = rf"\field{{{wording_latex(line)}}}{{4.5cm}}" if line else r"\strut"
            return rf"\blank{{{wording_latex(prompt)}}}{{{room}}}{{{field}}}"
        case SolvedQuestion(prompt, answer, working):
            asked = rf"\solved{{{wording_latex(prompt)}}}{{{wording_latex(answer)}}}"
            return f"{asked}\n{wording_latex(working)}"
    return _picture(block)


def _picture(tree: Tree) -> str:
    legend = counts_legend(tree.schema) if tree.schema.classes else ""
    return "\n".join(
        "\\medskip{\\centering\\begin{adjustbox}{max totalsize={\\linewidth}{\\treeheight}}\n"
        f"{forest}\n\\end{{adjustbox}}\\par}}"
        for forest in forest_environments(tree, _facts, legend)
    )


def _facts(tree: Tree, node: int) -> str:
    if tree.schema.is_regression:
        return format_size(tree, tree.weight(node))
    return class_counts(tree.schema, tree.arrays.tallies[node])
