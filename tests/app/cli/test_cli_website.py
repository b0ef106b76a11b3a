"""`treetutor show` and `treetutor course`."""

import pytest

from saved_pages import captions_in, story_in
from treetutor.data.builtin import DATASETS
from treetutor_app.cli import main
from treetutor_app.views.lessons.website import markdown


def test_show_says_that_the_page_holds_rows_and_can_leave_them_out(tmp_path, capsys):
    out = tmp_path / "tree.html"
    command = ["show", str(DATASETS / "playtennis.csv"), "--out", str(out)]
    assert main(command) == 0
    assert "--without-rows" in capsys.readouterr().err
    assert any(story_in(out.read_text("utf-8"))["rows"])
    assert main([*command, "--without-rows"]) == 0
    assert not any(story_in(out.read_text("utf-8"))["rows"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_lecture_has_the_links_that_need_no_server_and_names_the_others(encoding, tmp_path, capsys):
    lines = [
        "엔트로피 <i> /grow?data=playtennis&step=2",
        "By hand /build",
        "Mine /grow?data=upload&name=a.csv",
    ]
    (tmp_path / "list.txt").write_text("\r\n".join(lines), encoding)
    assert main(["course", "--lecture", str(tmp_path / "list.txt"), "--out", str(tmp_path / "site")]) == 0
    told, index = capsys.readouterr().err, (tmp_path / "site/index.html").read_text("utf-8")
    assert "“By hand” is left out" in told
    assert "“Mine” is left out" in told
    assert index.count("<li>") == 1
    assert 'href="players/1.html#step=2&amp;pane=" target="player">엔트로피 &lt;i&gt;<' in index
    assert "0.940" in captions_in((tmp_path / "site/players/1.html").read_text("utf-8"))[1]


@pytest.mark.parametrize(
    "text",
    ["<img src=x>", r"$\text{<img src=x>}$", r"$\href{javascript:x}{a}$", "[a](javascript:x)", "$<img_$"],
)
def test_a_lessons_text_cannot_add_html(text):
    html = markdown.block(text)
    assert "<img" not in html
    assert "href=" not in html


def test_a_lessons_formula_becomes_mathml():
    assert "<mfrac><mrow><mn>5</mn></mrow><mrow><mn>14</mn></mrow></mfrac>" in markdown.block(
        r"$\frac{5}{14}$"
    )
