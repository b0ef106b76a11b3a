import math
import re
from xml.etree import ElementTree

import pandas as pd
import pytest

from random_tables import random_table
from treetutor.data.encoded import encode
from treetutor.explain.growing.captions import phase_caption
from treetutor.explain.growing.full_working import full_working, working_text
from treetutor.explain.growing.phases import GrowthSteps, NodePhase
from treetutor.explain.growing.reasons import prediction_text
from treetutor.explain.working import Working
from treetutor.export.documents.text import rules_text
from treetutor.growing.grower import grow
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings
from treetutor.text.numbers import format_count, format_distinct, format_number, format_percent
from treetutor_app.state.catalogue import load_builtin


def replay_of(table, settings):
    if isinstance(table, str):
        table = encode((read := load_builtin(table)).X, read.y)
    return Replay(table, settings, grow(table, settings))


def captions_of(replay):
    steps = GrowthSteps(replay.tree)
    return [
        phase_caption(Working(replay, node), phase).text for node, phase in map(steps.at, range(len(steps)))
    ]


def test_playtennis_reads_as_the_book_tells_it():
    assert captions_of(replay_of("playtennis", Settings()))[:12] == [
        "14 rows start at the root: 9 Yes and 5 No.",
        "The entropy of these rows is 0.940 bits. Their classes are mixed, so a split may help.",
        "Splitting on Humidity would gain 0.152 bits. That is less than for “Outlook”.",
        "Outlook is the best split at the root. Its gain, 0.247 bits, is higher than 0.152 for “Humidity”.",
        "“Outlook” sends the rows down 3 branches: Sunny (5 rows), Overcast (4 rows) and Rain (5 rows).",
        "5 rows reach this node: 2 Yes and 3 No.",
        "The entropy of these rows is 0.971 bits. Their classes are mixed, so a split may help.",
        "Splitting on Temperature would gain 0.571 bits. That is less than for “Humidity”.",
        "Humidity is the best split at this node. Its gain is 0.971 bits. "
        "After it, the entropy is 0 in every branch.",
        "“Humidity” sends the rows down 2 branches: High (3 rows) and Normal (2 rows).",
        "3 rows reach this node: all No.",
        "The branch Humidity = High ends in a leaf that predicts “No”. Every row here has the same class.",
    ]


def evaluate(expression):
    for written, python in (("−", "-"), ("×", "*"), (",", ""), ("²", "**2"), ("log₂", "log2")):
        expression = expression.replace(written, python)
    return eval(re.sub(r"(\d) log2", r"\1 * log2", expression), {"log2": math.log2})


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("criterion", ["entropy", "gain_ratio", "gini", "error", "variance"])
@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
def test_every_printed_formula_comes_to_its_printed_result(algorithm, criterion, seed):
    table = random_table(
        seed, regression=criterion == "variance", missing=seed % 2, weighted=seed > 1, rows=24
    )
    replay, n_checked = replay_of(table, Settings(algorithm, criterion)), 0
    assert all(text.endswith(".") and "nan" not in text for text in captions_of(replay))
    for node in replay.tree.walk():
        for expression, result in re.findall(
            r"^  [A-Za-z ]+ = ([^=…]+) = (\S+)$", working_text(Working(replay, node)), re.M
        ):
            assert evaluate(expression) == pytest.approx(evaluate(result), abs=0.004, rel=0.01), expression
            n_checked += 1
    assert n_checked >= 3


def test_ties_are_announced_and_a_user_can_settle_them():
    for tie_order, expected in (
        (
            (),
            "根蒂 is the best split at this node. "
            "It ties with “脐部” and “触感” at a gain of 0.458 bits. The first column wins a tie.",
        ),
        (
            ("触感",),
            "触感 is the best split at this node. "
            "It ties with “根蒂” and “脐部” at a gain of 0.458 bits. You chose that it wins ties.",
        ),
    ):
        assert (
            phase_caption(
                Working(replay_of("watermelon", Settings(tie_order=tie_order)), 1), NodePhase.WINNER
            ).text
            == expected
        )


def test_id3_says_what_it_borrows_and_fractional_rows_are_explained():
    replay = replay_of("watermelon-missing", Settings())
    root = working_text(Working(replay, 0))
    assert "divides such rows as C4.5 does" in root
    assert "in shares of 0.467, 0.333 and 0.200" in root
    assert "2 rows are only partly here, and together count as 0.933" in working_text(Working(replay, 1))
    assert "uses thresholds as C4.5 does" in working_text(Working(replay_of("iris", Settings()), 0))
    assert "C4.5" not in working_text(Working(replay_of("playtennis", Settings()), 0))


def test_an_attribute_that_is_no_candidate_says_why():
    assert re.search(
        "Outlook +already used above", working_text(Working(replay_of("playtennis", Settings()), 1))
    )
    text = working_text(Working(replay_of("weather-numeric", Settings("c45")), 0))
    assert re.search("windy .* gain below average", text)
    assert re.search("humidity .* no gain after its penalty", text)


@pytest.mark.parametrize("name", ["<b>", "$x$", 'a"b', "C:\\", "=1+1", "[x](y)", "{}", "&amp;"])
def test_users_text_stays_text_in_the_working(name):
    table = encode(pd.DataFrame({name: [name, name, "other"]}), pd.Series([name, name, "z"], name=f"{name}!"))
    written = full_working(Working(replay_of(table, Settings()), 0))
    shown = "".join(ElementTree.fromstring(f"<div>{written.html.replace('<wbr>', '')}</div>").itertext())
    for text in (written.text, shown):
        assert f"{name} sends" in text or f"Split on {name}" in text
        assert f"{name}!" in text
        assert f"Gain of {name}" in text


def test_noise_and_needless_zeros_are_not_printed():
    residuals = [0.1 + 0.2, -0.3]
    assert sum(residuals) != 0
    assert format_number(sum(residuals), variance=0.09) == "0.000"
    assert format_number(3e-12, variance=1e-24) == "3.00e−12"
    assert [format_number(-0.04, 1), format_number(1418.0), format_number(1272.5)] == [
        "0.0",
        "1,418",
        "1,272.500",
    ]


def test_numbers_are_rounded_as_by_hand():
    values = (0.0625, 0.9402, 0.00604649, -0.5, 0.0, -0.0, 1234.5678, 1234567.8, 3e-9)
    expected = ["0.063", "0.940", "0.00605", "−0.500", "0.000", "0.000", "1,234.568", "1,234,568", "3.00e−09"]
    assert list(map(format_number, values)) == expected
    assert list(map(format_count, (14, 7 + 14 / 15, 0.2, 2.9999999999999, 12000))) == [
        "14",
        "7.933",
        "0.2",
        "3",
        "12,000",
    ]
    assert list(map(format_percent, (0, 0.0001, 3 / 7, 0.9999, 1))) == [
        "0.0%",
        "<0.1%",
        "42.9%",
        ">99.9%",
        "100.0%",
    ]
    assert format_distinct(0.24674, 0.24697) == ("0.2467", "0.2470")


def test_weights_are_never_called_rows():
    settings = Settings("cart", max_depth=1, class_weight="balanced")
    replay = replay_of("titanic", settings)
    # 1,731 men, of whom 367 lived: 1364 × 2201/2980 + 367 × 2201/1422 = 1,575.488.
    assert "covers weight 1,575.488 (71.6%), weighted accuracy 63.9%" in rules_text(replay.tree)
    for algorithm in ("id3", "c45", "cart"):
        replay = replay_of("watermelon", Settings(algorithm, class_weight="balanced"))
        for node in replay.tree.walk():
            assert not re.search(r"\.\d+ rows", working_text(Working(replay, node)))


def test_a_gain_lost_to_the_charge_for_cuts_is_not_called_no_gain():
    assert "left after its penalty" in working_text(Working(replay_of("penguins", Settings("c45")), 7))
    working = Working(replay_of("iris", Settings("c45")), 4)
    assert "No other split has any gain left" in phase_caption(working, NodePhase.WINNER).text
    assert re.search("Weighted entropy +Net gain", working_text(working))


@pytest.mark.parametrize(
    "targets", [[37.5661, 37.5662, 37.5663, 37.5664], [150000.5, 150001.5, 150000.5, 150002]]
)
def test_targets_that_differ_little_keep_the_digits_that_differ(targets):
    replay = replay_of(encode(pd.DataFrame({"x": range(4)}), pd.Series(targets)), Settings("cart"))
    terms, total = re.search(r"Sum of squares = (.+) = (\S+)", working_text(Working(replay, 0))).groups()
    assert evaluate(terms) == pytest.approx(evaluate(total), rel=0.01)
    leaves = [node for node in replay.tree.walk() if replay.tree.is_leaf(node)]
    assert sorted(evaluate(prediction_text(replay.tree, leaf)) for leaf in leaves) == sorted(targets)
