from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pydantic import TypeAdapter

from data.sample_files import column_file, delimited
from treetutor.data.errors import AmbiguousTableError
from treetutor.data.options import ReadOptions
from treetutor.data.parsing.values import dates
from treetutor.data.pinning import pinned_options, pinned_second_file
from treetutor.data.reader import read_second_file, read_table

SPELLINGS = [
    lambda n: f"{n}",
    lambda n: f"{n / 8}",
    lambda n: f"{n / 8}".replace(".", ","),
    lambda n: f"{n * 97:,}",
    lambda n: f"{n * 97:,}".replace(",", "."),
    lambda n: f"{n}%",
    lambda n: f"${n}",
    lambda n: f"{n} kg",
    lambda n: f"{n:05}",
    lambda n: f"{n % 3:03}",
    lambda n: f"{n % 24}:{n % 60:02}",
    lambda n: f"{n % 28 + 1:02}/{n % 12 + 1:02}/{n:02}",
    lambda n: f"{n % 12 + 1:02}/{n % 11 + 1:02}/2020",
    lambda n: f"2020{n % 12 + 1:02}15",
    lambda n: f"2020-{n % 12 + 1:02}-15",
    lambda n: f"{n // 20 * 20}-{n // 20 * 20 + 19}",
    lambda n: ["Yes", "yes", "NO", "no.", "None"][n % 5],
    lambda n: ["AA", "Aa", "aa"][n % 3],
    lambda n: ["EU", "NA", "US"][n % 3],
    lambda n: f"name {n}",
]
TARGETS = [lambda n: "pq"[n % 2], lambda n: f"{n % 3}", lambda n: f"{n / 4}", lambda n: f"{n}%"]


def random_file(seed):
    random = np.random.default_rng(seed)
    n_rows = random.integers(12, 60)
    columns = [list(range(1, n_rows + 1)), random.choice(["u", "v"], n_rows).tolist()]
    for spell in [*random.choice(SPELLINGS, 5), random.choice(TARGETS)]:
        marker = random.choice(["", "?", "NA", "None", "-"])
        columns.append(
            [marker if random.random() < 0.1 else spell(n) for n in random.integers(1, 99, n_rows)]
        )
    rows = [[f"name{letter}" for letter in "abcdefgh"], *zip(*columns, strict=True)]
    title = [["Survey"], []] if random.random() < 0.3 else []
    return delimited(title + rows, random.choice([",", ";", "\t"])).encode()


def read_answering(content, options):
    try:
        return read_table(content, options=options), options
    except AmbiguousTableError as error:
        return read_answering(content, list(error.choices.values())[len(content) % len(error.choices)])


@pytest.mark.parametrize("seed", range(60))
def test_pinned_options_give_the_same_table_under_other_rules_and_in_a_later_year(seed, monkeypatch):
    content = random_file(seed)
    table, options = read_answering(content, ReadOptions(as_in_0_3=seed % 3 == 0))
    json = TypeAdapter(ReadOptions)
    pinned = json.validate_json(json.dump_json(pinned_options(table, options)))
    assert pinned_options(read_table(content, table.target, options=pinned), pinned) == pinned

    monkeypatch.setattr(dates, "this_year", lambda: 2090)
    again = read_table(content, table.target, options=replace(pinned, as_in_0_3=False))
    pd.testing.assert_frame_equal(again.X, table.X)
    pd.testing.assert_series_equal(again.y, table.y)
    assert (again.layout, again.lines.tolist()) == (table.layout, table.lines.tolist())
    if not options.as_in_0_3:
        assert again.columns == table.columns
        assert set(again.notes) <= set(table.notes)


def test_a_second_file_is_pinned_too():
    table = read_table(column_file(["25/03/2020", "01/02/2020"]))
    content = column_file(["03/25/65", "02/01/20"], ";")
    second = read_second_file(content, table.columns, "class", "", ReadOptions())
    pinned = pinned_second_file(second, ReadOptions())
    assert (pinned.separator, pinned.column("value").date_order) == (";", "mdy")
    pd.testing.assert_frame_equal(
        read_second_file(content, table.columns, "class", "", pinned).frame, second.frame
    )


def test_the_rules_of_release_0_3_are_kept_for_its_links_and_work_files():
    rows = [
        [
            1001 + n,
            f"{n}%",
            f"{n * 7:04}",
            f"1:{n:02}",
            "25/03/65",
            ["10-19", "0-9"][n % 2],
            ["1.200", 950][n % 2],
            "ok",
        ]
        for n in range(30)
    ]
    content = delimited([["Ticket", "share", "padded", "took", "born", "band", "price", "checked"], *rows])
    table = read_table(content.encode(), options=ReadOptions(as_in_0_3=True))
    assert table.frame.iloc[2].tolist() == [
        1003,
        2,
        "0014",
        "1:02",
        pd.Timestamp("2065-03-25"),
        "10-19",
        1.2,
        "ok",
    ]
    assert (table.target, table.column("band").labels) == ("checked", ("10-19", "0-9"))
    assert table.column("Ticket").used
