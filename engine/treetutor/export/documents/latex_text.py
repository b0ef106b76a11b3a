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

_HANGUL, _KANA = "\u1100-\u11ff\u3130-\u318f\uac00-\ud7a3", "\u3040-\u30ff\uff66-\uff9f"
_CJK_RUN = re.compile(f"[{_HANGUL}\u2e80-\u9fff\uf900-\uffef]+")
# The fonts to look for: Linux's, Windows's and macOS's.
_FONTS = {
    "korean": ("Noto Sans CJK KR", "Malgun Gothic", "Apple SD Gothic Neo"),
    "japanese": ("Noto Sans CJK JP", "Yu Gothic", "Hiragino Sans"),
    "chinese": ("Noto Sans CJK SC", "Microsoft YaHei", "Hiragino Sans GB"),
    "other": ("DejaVu Sans", "Noto Sans", "Arial"),
}


def escape_latex(line: str) -> str:
    """Escape one line for LaTeX. It must hold no control characters."""
    return re.sub("(?<= ) ", "~", _GREEK_SYMBOL.sub(_greek, line.translate(_SPELLINGS)))


def _greek(found: re.Match[str]) -> str:
    name = unicodedata.name(found[0]).split()[-1].replace("LAMDA", "LAMBDA")
    return f"$\\{name.title() if found[0].isupper() else name.lower()}$"


def with_fonts(body: str) -> tuple[str, list[str], str]:
    """Return the LaTeX program for this text, the lines that load its fonts, and the text set in them."""
    if body.isascii():
        return (
            "pdflatex",
            [r"\usepackage[T1]{fontenc}", r"\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}"],
            body,
        )
    has_kana = bool(re.search(f"[{_KANA}]", body))
    languages = {run: _language(run, has_kana) for run in set(_CJK_RUN.findall(body))}
    main, *others = [one for one in _FONTS if one in languages.values()] or ["other"]
    lines = [
        r"\usepackage{fontspec}",
        r"\defaultfontfeatures[\rmfamily]{} % Quotes and dashes stay as typed.",
        _load_font(r"\setmainfont", main),
        *(_load_font(rf"\newfontfamily\{one}font", one) for one in others),
    ]

    def in_own_font(run: re.Match[str]) -> str:
        return run[0] if languages[run[0]] == main else rf"{{\{languages[run[0]]}font {run[0]}}}"

    return "xelatex", lines, _CJK_RUN.sub(in_own_font, body)


def _language(run: str, has_kana: bool) -> str:
    """Tell a run's language. Han characters alone are Japanese if they can be and the document has kana."""
    if re.search(f"[{_HANGUL}]", run):
        return "korean"
    # EUC-JP puts the common kanji before 0xD0. The rare ones include simplified forms, such as 气.
    is_common = all(b"\xa1" <= one.encode("euc_jp", "ignore") < b"\xd0" for one in run)
    could_be_japanese = is_common or b"?" in run.encode("gb2312", "replace")
    return "japanese" if re.search(f"[{_KANA}]", run) or (has_kana and could_be_japanese) else "chinese"


def _load_font(command: str, language: str) -> str:
    fonts = _FONTS[language]
    choices = "".join(rf"\IfFontExistsTF{{{font}}}{{{command}{{{font}}}}}{{%" "\n" for font in fonts)
    complaint = rf"\PackageError{{fontspec}}{{Install {fonts[0]}, or name another font here}}{{}}"
    return choices + complaint + "}" * len(fonts)
