from xml.etree import ElementTree

import pandas as pd

from treetutor.data.encoded import encode
from treetutor.drawing.cards import Cards, Detail, Trial, TrialMarkup, tree_cards, trial_cards
from treetutor.drawing.insets import class_bar, class_dots, width_of_dots
from treetutor.drawing.palette import class_styles
from treetutor.growing.grower import grow
from treetutor.growing.settings import Settings
from treetutor_app.state.catalogue import load_builtin


def grown(name):
    table = load_builtin(name)
    return grow(encode(table.X, table.y), Settings())


def words(card, detail):
    return [line.words.text for line in card.lines_at(detail)]


def test_a_card_says_more_in_each_detail():
    sunny = Cards(grown("playtennis")).of_nodes(range(4))[1]
    assert [words(sunny, detail) for detail in Detail] == [
        ["Sunny", "Humidity"],
        ["Sunny", "Humidity", "[2+, 3−]"],
        ["Sunny", "Humidity", "[2+, 3−] · entropy 0.971"],
    ]


def test_a_long_group_of_values_says_how_many_it_holds():
    towns = [f"Town number {number}" for number in range(30)]
    tree = grow(encode(pd.DataFrame({"town": towns}), pd.Series(["a"] * 18 + ["b"] * 12)), Settings("cart"))
    cards = Cards(tree).of_nodes(range(3))
    for node in (1, 2):
        size = f"{tree.weight(node):.0f} values"
        assert f"… ({size})" in "".join(words(cards[node], Detail.FULL))
        assert words(cards[node], Detail.NAME)[0] == size
        assert cards[node].tooltip.count("Town") == tree.weight(node)


def test_few_whole_rows_are_dots_and_others_a_bar():
    styles = class_styles(grown("playtennis").schema)
    assert class_dots([9, 5], styles, width_of_dots([9, 5], 126)).count("M") == 14
    assert width_of_dots([90, 50], 126) == width_of_dots([2.5, 3], 126) == 0
    assert class_bar([90, 50], styles, 126).count("M") == 2


def test_a_node_whose_children_are_left_out_is_marked():
    nodes = ElementTree.fromstring(f"<g>{tree_cards(grown('playtennis'), range(4))}</g>")
    assert [node.get("data-node") for node in nodes.findall(".//*[@data-more]")] == ["1", "3"]


def test_trial_branches_keep_names_as_text_and_markup_as_given():
    trials = [
        Trial("<High>", 7, [4, 3], 0.985),
        Trial("Normal", 7, [1, 6], 0.592, markup=TrialMarkup("<a/>", ["<b/>", "<c/>"], "<d/>")),
    ]
    drawn = ElementTree.fromstring(trial_cards(grown("playtennis"), '"Humidity"?', trials))
    assert drawn.get("data-question") == '"Humidity"?'
    assert {"<High>", "entropy 0.985", "entropy "} <= {text.text for text in drawn.iter("text")}
    assert {"a", "b", "c", "d"} <= {part.tag for part in drawn.iter()}
