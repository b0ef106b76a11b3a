from collections import Counter
from itertools import pairwise, product

import pytest
from pandas.testing import assert_frame_equal

import naive_id3
from treetutor.teaching.tables.generating import generated_table
from treetutor.teaching.tables.themes import themes_of

KINDS = ("categories", "numeric", "regression")


def parts(frame):
    *names, target = frame.columns
    return frame.to_dict("records"), names, target


def lead(scores):
    best, second, *_ = [*sorted(scores, reverse=True), -1]
    return best - second


@pytest.mark.parametrize(("kind", "n_seeds"), [("categories", 150), ("numeric", 500)])
@pytest.mark.slow
def test_the_tree_is_shallow_and_every_choice_is_clear(kind, n_seeds):
    depths, stories, contents = Counter(), set(), set()
    for seed in range(n_seeds):
        table = generated_table(seed, kind)
        rows, names, target = parts(table.frame)
        assert 8 <= len(rows) <= 16
        assert " {n} " in table.theme.story
        assert len({tuple(row[name] for name in names) for row in rows}) == len(rows)
        nodes = list(naive_id3.nodes(rows, names, target))
        for _, here, gains in nodes:
            assert lead(Counter(row[target] for row in here).values()) > 0
            if gains:
                assert lead(gains.values()) > 0.0299
                name, cut = max(gains, key=gains.get)
                assert cut is not None or {row[name] for row in here} == {row[name] for row in rows}
        for measure in (naive_id3.entropy, naive_id3.gini):
            gains = naive_id3.gains(rows, names, target, measure)
            by_name = [[gain for (one, _), gain in gains.items() if one == name] for name in names]
            assert min(map(lead, [gains.values(), *by_name])) > 0.0149
            assert all(high - low > 0.0029 for low, high in pairwise(sorted(map(max, by_name))))
        depths[max(len(path) for path, _, _ in nodes)] += 1
        stories.add(table.theme.story)
        contents.add(frozenset(frozenset(row.items()) for row in rows))
    assert set(depths) <= {2, 3}
    assert kind == "numeric" or min(depths[2], depths[3]) > n_seeds / 5
    assert len(stories) == len(themes_of(kind))
    assert len(contents) == n_seeds


def test_the_tree_makes_sense_since_a_better_value_never_hurts():
    for seed in range(40):
        table = generated_table(seed, "categories")
        rows, names, target = parts(table.frame)
        leaves = {
            path: here[0][target] for path, here, gains in naive_id3.nodes(rows, names, target) if not gains
        }
        scales = [table.frame[name].cat.categories for name in names]
        is_favoured = {}
        for ranks in product(*(range(len(scale)) for scale in scales)):
            row = {(name, scale[rank]) for name, scale, rank in zip(names, scales, ranks, strict=True)}
            (label,) = (label for path, label in leaves.items() if set(path) <= row)
            is_favoured[ranks] = label == table.theme.classes[0]
        for worse, better in product(is_favoured, repeat=2):
            if all(low <= high for low, high in zip(worse, better, strict=True)):
                assert is_favoured[worse] <= is_favoured[better]


def test_a_regression_table_has_a_whole_mean_and_a_clear_split():
    for seed in range(100):
        rows, names, target = parts(generated_table(seed, "regression").frame)
        amounts = [row[target] for row in rows]
        assert 8 <= len(rows) <= 16
        assert min(amounts) > 0
        assert sum(amounts) % len(rows) == 0
        gains = naive_id3.gains(rows, names, target, naive_id3.variance)
        assert lead(gains.values()) > 0.0299 * naive_id3.variance(amounts)


@pytest.mark.parametrize("kind", KINDS)
def test_the_same_seed_gives_the_same_rows(kind):
    first, again = generated_table(7, kind), generated_table(7, kind)
    assert_frame_equal(first.frame, again.frame)
    assert_frame_equal(first.more_rows(20, 1, 0.2), again.more_rows(20, 1, 0.2))
    assert not first.more_rows(20, 1).equals(first.more_rows(20, 2))
    assert first.more_rows(20, 1).dtypes.equals(first.frame.dtypes)


@pytest.mark.parametrize("noise", [0, 0.2])
def test_more_rows_follow_the_tree_but_for_their_noise(noise):
    table = generated_table(3, "categories")
    rows, names, target = parts(table.frame)
    leaves = {
        path: here[0][target] for path, here, gains in naive_id3.nodes(rows, names, target) if not gains
    }
    is_wrong = [
        row[target] != label
        for row in table.more_rows(2000, 0, noise).to_dict("records")
        for path, label in leaves.items()
        if set(path) <= row.items()
    ]
    assert len(is_wrong) == 2000
    assert sum(is_wrong) / 2000 == pytest.approx(noise, rel=0.15)
