"""The built-in tables give the trees that Weka 3.6.14 and rpart 4.1 gave."""

import json

import pytest

from pruning.tables import builtin
from reference import comparing
from reference.programs import J48_RUNS, RECORDINGS, RPART_RUNS, TABLES

RECORDED = {slug: json.loads((RECORDINGS / f"{slug}.json").read_text()) for slug in TABLES.split()}
# Two splits have exactly the same improvement here, and rpart's rounding prefers the later one.
TIED_IN_THE_TREE = {("penguins", "rpart_deep")}
TIED_IN_A_FOLD = {("diabetes", "rpart_deep")}


def runs(names):
    return [(slug, name) for slug, recorded in RECORDED.items() for name in names if name in recorded]


RPART_TREES = [run for run in runs(RPART_RUNS) if run not in TIED_IN_THE_TREE]
# rpart does not cross-validate a tree that is a single leaf.
RPART_FOLDS = [
    (slug, name)
    for slug, name in RPART_TREES
    if (slug, name) not in TIED_IN_A_FOLD and len(RECORDED[slug][name]["nodes"]) > 1
]


@pytest.mark.parametrize(("slug", "name"), runs(J48_RUNS))
def test_c45_gives_the_tree_of_j48(slug, name):
    comparing.check_j48(builtin(slug), name, RECORDED[slug][name])


@pytest.mark.parametrize(("slug", "name"), RPART_TREES)
def test_cart_gives_the_tree_surrogates_and_cp_table_of_rpart(slug, name):
    learned = comparing.learn_as_rpart(builtin(slug), *RPART_RUNS[name])
    comparing.check_rpart_tree(learned, RECORDED[slug][name])


@pytest.mark.parametrize(("slug", "name"), RPART_FOLDS)
def test_cross_validated_columns_equal_those_of_rpart(slug, name):
    learned = comparing.learn_as_rpart(builtin(slug), *RPART_RUNS[name])
    comparing.check_rpart_cross_validation(learned, RECORDED[slug][name])
