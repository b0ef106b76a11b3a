import re

import numpy as np
import pytest
from sklearn import datasets

from treetutor.data.errors import TableError
from treetutor_app.state.catalogue import CATALOGUE, DATASETS, builtin_csv, load_builtin

GENERATED = [slug for slug, entry in CATALOGUE.items() if entry.generated]
REGRESSION = {"ten-steps", "rent", "diabetes", "sine"}


@pytest.mark.parametrize("slug", CATALOGUE)
def test_every_table_is_what_its_entry_says(slug):
    entry, table = CATALOGUE[slug], load_builtin(slug)
    assert re.fullmatch("[a-z-]+", slug)
    assert all((entry.title, entry.shows, entry.credit, entry.terms))
    assert (len(table.frame), table.target) == (entry.rows, entry.target)
    assert table.task == ("numbers" if slug in REGRESSION else "classes")
    assert {column.name for column in table.columns if column.why_set_aside} == set(table.frame) & {
        "Day",
        "RID",
        "Tid",
        "编号",
        "split",
    }
    for column in entry.options.columns:
        assert column.order in ((), table.column(column.name).labels)


def test_every_file_is_in_the_catalogue():
    assert {path.stem for path in DATASETS.glob("*.csv")} == set(CATALOGUE) - set(GENERATED)


def test_playtennis_comes_first_and_is_mitchells():
    assert next(iter(CATALOGUE)) == "playtennis"
    table = load_builtin("playtennis")
    assert list(table.y.value_counts(sort=False).items()) == [("Yes", 9), ("No", 5)]
    assert table.column("Outlook").labels == ("Sunny", "Overcast", "Rain")


@pytest.mark.parametrize("slug", ["iris", "wine", "breast-cancer", "diabetes"])
def test_scikit_learns_tables_are_unchanged(slug):
    load = getattr(datasets, f"load_{slug.replace('-', '_')}")
    original, table = load(scaled=False) if slug == "diabetes" else load(), load_builtin(slug)
    np.testing.assert_array_equal(table.X.astype(float), original.data)
    assert table.y.tolist() == list(
        original.target if slug == "diabetes" else original.target_names[original.target]
    )


@pytest.mark.parametrize("slug", GENERATED)
def test_size_noise_and_seed_decide_a_generated_table(slug):
    assert len(load_builtin(slug, rows=37).frame) == 37
    assert builtin_csv(slug, seed=3) == builtin_csv(slug, seed=3)
    assert len({builtin_csv(slug), builtin_csv(slug, seed=1), builtin_csv(slug, noise=0.5)}) == 3


@pytest.mark.parametrize(
    ("slug", "is_second_class"),
    [
        ("xor", lambda x1, x2: (x1 > 0) != (x2 > 0)),
        ("diagonal", lambda x1, x2: x2 > x1),
        ("circles", lambda x1, x2: np.hypot(x1, x2) < 1.5),
        ("moons", lambda x1, x2: np.isclose(np.hypot(x1 - 1, x2 - 0.5), 1, atol=2e-4) & (x2 <= 0.5)),
    ],
)
def test_without_noise_the_shape_is_exact(slug, is_second_class):
    table = load_builtin(slug, noise=0)
    np.testing.assert_array_equal(table.y == "B", is_second_class(table.X["x1"], table.X["x2"]))


def test_the_sines_noise_is_its_standard_deviation():
    table = load_builtin("sine", rows=5_000, noise=0.3)
    assert (table.y - np.sin(table.X["x"])).std() == pytest.approx(0.3, rel=0.05)


@pytest.mark.parametrize(
    ("slug", "settings"), [("../pyproject", {}), ("moons", {"rows": 0}), ("sine", {"noise": np.nan})]
)
def test_a_bad_request_gets_a_message(slug, settings):
    with pytest.raises(TableError):
        load_builtin(slug, **settings)
