import re
from itertools import combinations
from xml.etree import ElementTree

import pandas as pd
import pytest

from random_tables import random_table
from treetutor.data.encoded import encode
from treetutor.drawing.svg import TreeDrawing, paper_svgs, tree_svg
from treetutor.export.documents.solution import solution_html
from treetutor.growing.grower import grow
from treetutor.growing.settings import Settings
from treetutor.pruning.learning import learn
from treetutor.text.language import using_language
from treetutor_app.state.catalogue import load_builtin

AWKWARD = ["<b>", "$x$", 'a"b', "C:\\", "=1+1", "[x](y)", "두 칸  띄움", "&lt;"]


def texts_of(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def test_playtennis_shows_tests_counts_and_named_impurity():
    table = load_builtin("playtennis")
    texts = texts_of(tree_svg(grow(encode(table.X, table.y), Settings())))
    assert texts[:5] == [
        "Outlook",
        "[9+, 5−] · entropy 0.940",
        "Sunny",
        "Humidity",
        "[2+, 3−] · entropy 0.971",
    ]
    assert texts[-2:] == ["Yes (+)", "No (−)"]


@pytest.mark.parametrize("seed", range(10))
def test_no_boxes_overlap_and_a_parent_is_over_its_branches_in_order(seed):
    table = random_table(seed, regression=seed % 3 == 0, missing=seed % 2, rows=20 + 10 * seed)
    settings = Settings(["id3", "cart"][seed % 2])
    tree = grow(table, settings)
    boxes = TreeDrawing(tree).boxes
    for a, b in combinations(boxes.values(), 2):
        assert abs(a.x - b.x) >= (a.width + b.width) / 2 or a.top > b.y + b.height or b.top > a.y + a.height
    for node in tree.walk():
        places = [boxes[child].x for child in tree.children(node)]
        assert places == sorted(places)
        assert not places or boxes[node].x == pytest.approx((places[0] + places[-1]) / 2)
    assert len(texts_of(tree_svg(tree))) > tree.n_nodes


def test_users_text_is_drawn_exactly_as_typed():
    table = encode(pd.DataFrame({"<i>&": AWKWARD}), pd.Series([f"{name}!" for name in AWKWARD]))
    texts = texts_of(tree_svg(grow(table, Settings())))
    assert {"<i>&", *AWKWARD, *(f"{name}!" for name in AWKWARD)} <= set(texts)


def test_the_solution_works_every_node_and_needs_no_network():
    table = load_builtin("playtennis")
    page = solution_html(learn(encode(table.X, table.y), Settings()), table.frame)
    assert len(re.findall(r"<h2>\d+\. ", page)) == 8
    assert all(f"<mn>{gain}</mn>" in page for gain in ("0.940", "0.247", "0.152", "0.048", "0.029", "0.571"))
    assert "D14" in page
    assert not re.search(r"<script|<link|src=|href=|url\(|@import", page)


def test_the_solution_writes_a_missing_value_in_its_own_language():
    table = encode(pd.DataFrame({"x": [1.0, None, 3.0]}), pd.Series(["a", "a", "b"]))
    with using_language("ko"):
        assert "<td>결측</td>" in solution_html(learn(table, Settings()))


def test_the_solution_escapes_users_text():
    table = encode(
        pd.DataFrame({"<script>a": ["<script>b", "c"]}), pd.Series(["<script>d", "e"], name="<script>f")
    )
    page = solution_html(learn(table, Settings()))
    assert "<script" not in page
    assert all(f"&lt;script&gt;{letter}" in page for letter in "abdf")


@pytest.mark.parametrize("slug", ["watermelon", "iris", "titanic"])
def test_a_printed_tree_is_whole_in_parts_whose_words_stay_legible(slug):
    tree = grow(encode((read := load_builtin(slug)).X, read.y), Settings("cart"))
    parts = [ElementTree.fromstring(svg) for _, svg in paper_svgs(tree, 80)]
    drawn = {int(one.get("data-node")) for part in parts for one in part.iter() if one.get("data-node")}
    assert drawn == set(range(tree.n_nodes))
    # Words of 12 px, on 17.4 cm of A4.
    points = [12 * 0.75 * 658 / float(part.get("viewBox").split()[2]) for part in parts]
    assert min(points) > 6.9
