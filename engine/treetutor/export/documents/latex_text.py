"""Text as LaTeX that prints it as typed, and the fonts that it then needs."""

import re
import unicodedata

from treetutor.text.numbers import MINUS

SIGNS = {
    MINUS: "-",
    "≤": r"\leq",
    "≥": r"\geq",
    "≠": r"\neq",
    "≈": r"\approx",
    "×": r"\times",
    "÷": r"\div",
    "±": r"\pm",
    "·": r"\cdot",
    "→": r"\rightarrow",
    "∞": r"\infty",
    "√": r"\surd",
    "∑": r"\sum",
    "½": r"\frac{1}{2}",
    "°": r"{}^{\circ}",
    "²": "{}^{2}",
    "ₜ": "{}_{t}",
    **{digit: f"{{}}_{{{place}}}" for place, digit in enumerate("₀₁₂₃₄₅₆₇₈₉")},
}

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
        "“": r"\textquotedblleft{}",
        "”": r"\textquotedblright{}",
        "’": r"\textquoteright{}",
        "–": r"\textendash{}",
        "…": r"\ldots{}",
        "\u00a0": "~",
        "\u2002": r"\enspace{}",
        **{sign: f"${command}$" for sign, command in SIGNS.items()},
    }
)

# Alone, one of these is a symbol. Beside another letter it is part of a word, which needs a font.
_GREEK_SYMBOL = re.compile("(?<![\u0370-\u03ff])[αβγδεηλμνσΔΣ](?![\u0370-\u03ff])")

# The first script that the names use picks the fonts to look for: Linux's, Windows's and macOS's.
_FONTS = {
    "[\u1100-\u11ff\u3130-\u318f\uac00-\ud7a3]": ("Noto Sans CJK KR", "Malgun Gothic", "Apple SD Gothic Neo"),
    "[\u3040-\u30ff\uff66-\uff9f]": ("Noto Sans CJK JP", "Yu Gothic", "Hiragino Sans"),
    "[\u2e80-\u9fff\uf900-\uffef]": ("Noto Sans CJK SC", "Microsoft YaHei", "Hiragino Sans GB"),
    "[^\x00-\x7f]": ("DejaVu Sans", "Noto Sans", "Arial"),
}


def escape_latex(line: str) -> str:
    """Escape one line for LaTeX. It must hold no control characters."""
    return re.sub("(?<= ) ", "~", _GREEK_SYMBOL.sub(_greek, line.translate(_SPELLINGS)))


def _greek(found: re.Match[str]) -> str:
    name = unicodedata.name(found[0]).split()[-1].replace("LAMDA", "LAMBDA")
    return f"$\\{name.title() if found[0].isupper() else name.lower()}$"


def font_setup(body: str) -> tuple[str, list[str]]:
    """Return the LaTeX program that can typeset this text, and the lines that load its fonts."""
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
