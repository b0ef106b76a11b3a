import pytest

from treetutor.data.reader import read_table


def table_with(cells):
    rows = [f"{cell};{'ab'[number % 2]}" for number, cell in enumerate(cells * 2)]
    return read_table("\n".join(["value;class", *rows]).encode())


def test_a_guessed_century_is_noted_with_the_years_that_it_gives():
    notes = table_with(["25/03/55", "30/11/71", "13/07/85"]).notes
    assert any("run from 1971 to 2055" in note for note in notes)
    assert not any(
        "two digits" in note for note in table_with(["25/03/1955", "30/11/1971", "13/07/1985"]).notes
    )


@pytest.mark.parametrize("cells", [["2,5 kg", "300 g", "1 kg", "450 g"], ["3만", "5000", "2만", "12만"]])
def test_amounts_that_end_up_as_categories_are_noted(cells):
    assert any("looks like amounts" in note for note in table_with(cells).notes)


def test_a_triangle_is_a_minus_sign():
    assert table_with(["▲120", "340", "△5"]).X["value"].tolist()[:3] == [-120, 340, -5]
