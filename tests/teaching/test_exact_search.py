from itertools import product

import numpy as np
import pandas as pd
import pytest

from treetutor.data.encoded import encode
from treetutor.drawing.svg import tree_svg
from treetutor.teaching.limits import optimal_tree
from treetutor.teaching.limits.boolean import multiplexer
from treetutor.teaching.limits.greedy import greedy_vs_optimal, large_count, n_greedy_scores, n_possible_trees
from treetutor.teaching.limits.scoring import UnsuitableTableError, n_wrong
from treetutor_app.state.catalogue import load_builtin


def tiny_table(seed):
    random, n_rows = np.random.default_rng(seed), 7 + seed % 5
    X = pd.DataFrame(
        {
            "two": random.choice(list("ab"), n_rows),
            "three": random.choice(list("pqr"), n_rows),
            "number": random.integers(0, 4, n_rows) / 3,
        }
    )
    return X, pd.Series(random.choice(list("xyz")[: 2 + seed % 2], n_rows))


def every_outcome(X, y, rows, depth):
    """The errors and leaves of every tree there is, with no choice made along the way."""
    outcomes = {(sum(y[row] != label for row in rows), 1) for label in set(y)}
    for column in X.values() if depth else ():
        values = sorted(set(column))
        if isinstance(values[0], str):
            splits = [[[row for row in rows if column[row] == value] for value in values]]
        else:
            splits = [
                [[row for row in rows if (column[row] > cut) == side] for side in (False, True)]
                for cut in values[:-1]
            ]
        for parts in splits:
            for below in product(*(every_outcome(X, y, part, depth - 1) for part in parts)):
                outcomes.add(tuple(map(sum, zip(*below, strict=True))))
    return outcomes


@pytest.mark.parametrize("seed", range(24))
def test_exact_search_agrees_with_brute_force(seed):
    X, y = tiny_table(seed)
    table = encode(X, y)
    for depth in range(4 if seed < 4 else 3):
        tree = optimal_tree.best_tree(table, depth).tree
        expected = min(every_outcome(X.to_dict("list"), list(y), range(len(y)), depth))
        assert (n_wrong(tree, table), tree.n_leaves) == expected
        assert tree.depth <= depth


@pytest.mark.parametrize("seed", range(12))
def test_the_best_tree_counts_its_rows_and_is_never_worse_than_the_greedy_one(seed):
    table = encode(*tiny_table(seed))
    found = greedy_vs_optimal(table, 3)
    greedy, best = ((n_wrong(tree, table), tree.n_leaves) for tree in (found.greedy, found.best))
    assert best <= greedy
    assert ("does not find the best" in found.conclusion) == (best[0] < greedy[0])
    assert ("finds a best tree" in found.conclusion) == (best == greedy)

    tallies, ends = np.zeros_like(found.best.arrays.tallies), found.best.reached_nodes(table.values)
    for row, leaf in zip(ends.rows, ends.nodes, strict=True):
        tallies[found.best.path(leaf), int(table.targets[row])] += 1
    assert np.array_equal(found.best.arrays.tallies, tallies)
    assert tree_svg(found.best).count("data-node") == found.best.n_nodes


def test_the_best_tree_for_playtennis_is_the_books_with_its_gains():
    table = load_builtin("playtennis")
    tree = optimal_tree.best_tree(encode(table.X, table.y), 2).tree
    inner = [node for node in tree.walk() if not tree.is_leaf(node)]
    assert [tree.attribute(node).name for node in inner] == ["Outlook", "Humidity", "Wind"]
    assert tree.nodes["gain"][inner] == pytest.approx([0.247, 0.971, 0.971], abs=5e-4)


def test_a_threshold_lies_midway_between_the_nodes_own_values():
    X = pd.DataFrame({"side": list("aaabbb"), "x": [1.0, 9, 10, 2, 3, 5]})
    tree = optimal_tree.best_tree(encode(X, pd.Series(list("pqqrrs"))), 2).tree
    assert n_wrong(tree, encode(X, pd.Series(list("pqqrrs")))) == 0
    assert [node["threshold"] for node in tree.to_dict()["nodes"][:3]] == [None, 5, 4]


@pytest.mark.parametrize(("n_address", "depth"), [(1, 2), (2, 3)])
def test_greedy_misses_the_multiplexers_address(n_address, depth):
    table = multiplexer(n_address)
    found = greedy_vs_optimal(table, depth)
    assert (n_wrong(found.best, table), found.best.n_leaves) == (0, 2**depth)
    assert n_wrong(found.greedy, table) > 0
    assert "starts with A, which gains 0.000" in found.roots.text


@pytest.mark.parametrize(
    ("slug", "depth", "reason"),
    [
        ("iris", 3, "at most 300,000 branches"),
        ("wine", 1, "at most 500 possible splits"),
        ("votes", 1, "missing values"),
        ("rent", 1, "needs classes"),
        ("playtennis", 6, "depth from 0 to 5"),
    ],
)
def test_past_a_limit_the_search_says_which(slug, depth, reason):
    table = load_builtin(slug)
    with pytest.raises(UnsuitableTableError, match=reason):
        optimal_tree.best_tree(encode(table.X, table.y), depth)


def test_the_count_of_trees_is_that_of_listing_them():
    def trees(attributes, depth):
        found = ["yes", "no"]
        for one in attributes if depth else ():
            found += [(one, *sides) for sides in product(trees(attributes - {one}, depth - 1), repeat=2)]
        return found

    for n_attributes, depth in product((1, 2, 3), (1, 2, 3, 4)):
        assert n_possible_trees(n_attributes, depth) == len(set(trees(set(range(n_attributes)), depth)))
    assert n_greedy_scores(10, 3) == 10 + 2 * 9 + 4 * 8
    assert [large_count(n) for n in (14_442, 996 * 10**20, 3 * 10**700)] == [
        "14,442",
        "1.0 × 10²³",
        "3.0 × 10⁷⁰⁰",
    ]
