import pytest

from treetutor.export.documents.latex_wording import wording_latex
from treetutor.text import maths
from treetutor.text.markup import TableRow, paragraph, strong, table, tagged
from treetutor.text.messages import rich

HALF = maths.share(1, 2)


@pytest.mark.parametrize(
    ("piece", "latex"),
    [
        (HALF, r"\frac{1}{2}"),
        (maths.squared(HALF), r"{\left(\frac{1}{2}\right)}^{2}"),
        (maths.root(HALF), r"\sqrt{\frac{1}{2}}"),
        (maths.group(maths.NEGATIVE, maths.log2(HALF)), r"{-}\,{\text{log}}_{2}\,\frac{1}{2}"),
        (maths.group(maths.value(1234.5), maths.TIMES, maths.name("N")), r"1{,}234.500\times N"),
        (maths.text("50% $x_1"), r"\text{50\% \$x\_1}"),
    ],
)
def test_formulas(piece, latex):
    assert f"{{}}{latex}{{}}$" in wording_latex(maths.equation(piece))


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("a #1 <b>", r"a \#1 \textless{}b\textgreater{}"),
        ("α ≤ −1", r"$\alpha$ $\leq$ $-$1"),
        ("βάρος", "βάρος"),
        ("two\n\nlines", "two ~lines"),
        ("\n\n", " ~"),
    ],
)
def test_text_stays_text(text, latex):
    assert wording_latex(paragraph(rich("Is {name}?", name=strong(text)))) == rf"Is \textbf{{{latex}}}?"


def test_a_short_row_runs_to_the_end_of_a_table():
    latex = wording_latex(table(["A", "B", "C"], [TableRow(["1", "2", "3"]), TableRow(["[4]", "a & b"])]))
    assert "1 & 2 & 3 \\\\\n{[}4{]} & \\multicolumn{2}{l}{a \\& b} \\\\" in latex


def test_an_unknown_element_is_not_dropped_in_silence():
    with pytest.raises(KeyError, match="blink"):
        wording_latex(tagged("blink", "text"))
