import math
from itertools import combinations, product

import numpy as np
import pytest
from scipy.stats import entropy

from treetutor.data.encoded import encode
from treetutor.teaching.impurity import from_counts, meanings, splits
from treetutor.teaching.impurity.input_parsing import read_counts, read_numbers, read_split
from treetutor.teaching.impurity.many_values import ManyValuesBias, expected_noise_score
from treetutor_app.state.catalogue import load_builtin

NAIVE = {
    "entropy": lambda counts: entropy(counts, base=2),
    "gini": lambda counts: 1 - ((np.array(counts) / sum(counts)) ** 2).sum(),
    "error": lambda counts: 1 - max(counts) / sum(counts),
}


def naive_gain(measure, branches):
    parent = np.sum(branches, axis=0)
    weighted_impurity = sum(sum(one) * NAIVE[measure](one) for one in branches if sum(one)) / parent.sum()
    return NAIVE[measure](parent) - weighted_impurity


def rivals(*texts):
    return [splits.TypedSplit(f"A{number}", read_split(text)) for number, text in enumerate(texts, 1)]


@pytest.mark.parametrize(
    "text",
    [
        "[21+, 5−] [8+, 30−]",
        "[21+,5-],[8+,30-]",
        "21+ 5- 8+ 30-",
        "[21 +, 5 -] and [8+30-]",
        "(5-, 21+) (30-, 8+)",
        "21 5 / 8 30",
        "[[21, 5], [8, 30]]",
        "［２１＋，５－］；［８＋、３０－］",
    ],
)
def test_a_split_reads_the_same_however_it_is_typed(text):
    assert read_split(text) == ((21, 5), (8, 30))


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (read_split, "21 5 8 30", "in brackets"),
        (read_split, "[1, 2] [3]", "one count for each"),
        (read_split, "[1, -2] [3, 4]", "not a count"),
        (read_split, "[1+, 2+] [3, 4]", "one \\+ count"),
        (read_split, "[0, 0] [3, 4]", "at least two branches"),
        (read_split, "[1,000, 5] [2,000, 4]", "without it"),
        (read_split, "[1,200 , 300] [2,400 , 100]", "“1,200” could be one number or more"),
        (read_split, "[1,200+, 300-] [4+, 5-]", "“1,200” could be"),
        (read_counts, "[1,200 , 300]", "“1,200” could be"),
        (read_counts, "1,200 300", "“1,200” could be"),
        (read_counts, "1,200; 300", "“1,200” could be"),
        (read_counts, "1,200，300", "“1,200” could be"),
        (read_counts, "1,200、300", "“1,200” could be"),
        (read_counts, "1 200, 300", "“1 200” could be"),
        (read_counts, "1 000 300", "“1 000” without it"),
        (read_numbers, "1,5; 2,5", "“1,5” could be"),
        (read_numbers, "1,200.5, 7", "“1,200.5” could be"),
        (read_counts, "0, 0", "no rows"),
        (read_counts, "nan, 1", "not a count"),
        (read_counts, "9" * 400 + ", 1", "not a count"),
        (read_counts, "1 " * 400, "longer than"),
        (read_numbers, "1/2, 3", "not a decimal number"),
        (read_numbers, "1e999", "not a decimal number"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)


@pytest.mark.parametrize(
    "text", ["1,200,300", "1, 200, 300", "[ 1 , 200 , 300 ]", "1 200 300", "1，200，300", "1、200、300,"]
)
def test_numbers_that_are_all_separated_alike_are_read_apart(text):
    assert read_counts(text) == read_numbers(text) == (1, 200, 300)


def test_mitchells_a1_beats_a2():
    both = rivals("[21+, 5-] [8+, 30-]", "[18+, 33-] [11+, 2-]")
    assert [one.score("entropy") for one in both] == pytest.approx([0.26587487, 0.12143188])
    assert splits.comparison_caption(both, "entropy").text.startswith("A1 is the better split of [29+, 35−]")


def test_error_ties_where_entropy_and_gini_prefer_the_pure_branch():
    both = rivals("300 100 / 100 300", "200 400 / 200 0")
    assert splits.comparison_caption(both, "error").text == (
        "By error rate, the two splits tie: each gains 0.250. By entropy, A2 is better. By Gini impurity, "
        "A2 is better."
    )


def test_splits_of_different_rows_are_not_ranked():
    assert "cannot be compared" in splits.comparison_caption(rivals("1 2 / 3 4", "1 2 / 3 5"), "gini").text


@pytest.mark.parametrize("seed", range(25))
def test_any_split_scores_as_the_plain_formulas_do(seed):
    random = np.random.default_rng(seed)
    branches = random.integers(0, 4, random.integers(2, 6, 2)) * (0.5 if seed % 3 else 7.0)
    branches[:2, 0] += 1
    if seed == 0:
        branches[:, 1:] = 0
    split = splits.TypedSplit("A", list(map(tuple, branches.tolist())))
    for measure in NAIVE:
        assert split.score(measure) == pytest.approx(naive_gain(measure, branches), abs=1e-9)
        assert "Gain = " in splits.split_formulas(split, measure).text
    ratio = naive_gain("entropy", branches) / entropy(branches.sum(axis=1), base=2)
    assert split.score("gain_ratio") == pytest.approx(ratio, abs=1e-9)


@pytest.mark.parametrize("measure", NAIVE)
def test_a_contour_joins_equally_impure_mixes(measure):
    level = NAIVE[measure]([6, 3, 1])
    inside = [mix for mix in from_counts.contour(measure, level) if mix.min() > 1e-9]
    assert len(inside) > 40
    assert [NAIVE[measure](mix) for mix in inside] == pytest.approx([level] * len(inside), abs=0.002)


def test_variance_is_the_populations():
    numbers = read_numbers("2, −4.5; 1e2 7")
    assert from_counts.numbers_working(numbers).totals.impurity == pytest.approx(np.var([2, -4.5, 100, 7]))


@pytest.mark.parametrize("seed", range(10))
def test_huffmans_code_is_the_shortest_prefix_code(seed):
    counts = tuple(np.random.default_rng(seed).integers(1, 30, 2 + seed % 4).tolist())
    words = meanings.huffman_code(counts).values()
    assert not any(a.startswith(b) or b.startswith(a) for a, b in combinations(words, 2))
    possible = (one for one in product(range(1, 5), repeat=len(counts)) if sum(2.0**-n for n in one) <= 1)
    assert meanings.mean_code_length(counts) == pytest.approx(
        min(np.average(n, weights=counts) for n in possible)
    )
    assert -1e-12 <= meanings.mean_code_length(counts, 3) - entropy(counts, base=2) < 1 / 3


def test_deviance_is_minus_twice_the_log_likelihood():
    assert meanings.deviance((9, 5), (0.3, 0.7)) == pytest.approx(-2 * math.log(0.3**9 * 0.7**5))
    assert meanings.deviance((4, 0), (1, 0)) == 0


def test_random_labels_are_wrong_as_often_as_gini_says():
    assert meanings.simulate_mislabelling((10, 5, 3, 2), 100_000, 1)[-1] / 100_000 == pytest.approx(
        0.655, abs=0.005
    )


def test_luck_is_the_average_over_every_deal():
    gains = []
    for positives in combinations(range(7), 4):
        branches = np.zeros((3, 2))
        for row in range(7):
            branches[row % 3, int(row not in positives)] += 1
        gains.append(naive_gain("entropy", branches))
    assert expected_noise_score(4, 3, 3)[1:] == pytest.approx(
        (np.mean(gains), np.mean(gains) / entropy([3, 2, 2], base=2))
    )


def test_day_wins_under_gain_and_gain_ratio_and_only_c45_escapes():
    table = load_builtin("playtennis")
    trap = ManyValuesBias(encode(table.frame.drop(columns=table.target), table.y), "Day")
    assert "0.940" in trap.caption().text
    assert "0.247 for “Day”, and 0.156 for “Outlook”" in trap.story().text
    assert trap.by_c45.winner.attribute.name == "Outlook"
