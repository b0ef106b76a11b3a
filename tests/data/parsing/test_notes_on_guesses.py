import pytest

from treetutor.data.reader import read_table


def table_with(cells):
    rows = [f"{cell};{'ab'[number % 2]}" for number, cell in enumerate(cells * 2)]
    return read_table("\n".join(["value;class", *rows]).encode())


def test_a_guessed_century_is_noted_with_the_years_that_it_gives():
    notes = table_with(["25/03/55", "30/11/71", "13/07/85"]).notes
    assert any("run from 1955 to 1985" in note for note in notes)
    assert not any(
        "two-digit" in note for note in table_with(["25/03/1955", "30/11/1971", "13/07/1985"]).notes
    )


@pytest.mark.parametrize("cells", [["2,5 kg", "300 g", "1 kg", "450 g"], ["3개", "5000", "2개", "12개"]])
def test_amounts_that_end_up_as_categories_are_noted(cells):
    assert any("looks numeric" in note for note in table_with(cells).notes)


def test_a_triangle_is_a_minus_sign():
    assert table_with(["▲120", "340", "△5"]).X["value"].tolist()[:3] == [-120, 340, -5]


def test_declared_labels_that_differ_in_capitals_are_said_to_be_kept_apart():
    arff = "@relation s\n@attribute f numeric\n@attribute sound {bit,bIt}\n@data\n9,bit\n3,bIt\n4,bit\n"
    table = read_table(arff.encode(), "sound")
    assert table.column("sound").labels == ("bit", "bIt")
    assert table.notes == ("In “sound”, “bit” and “bIt” are read as different categories.",)


def test_labels_that_are_merged_and_labels_that_are_not_each_get_their_note():
    notes = table_with(["AA", "Aa", "a  b", "a b"]).notes
    assert "In “value”, “AA” and “Aa” are read as different categories." in notes
    assert "In “value”, “a  b” and “a b” are read as one category." in notes


def test_sizes_in_one_unit_are_not_said_to_be_written_in_several_ways():
    (note,) = (note for note in table_with(["5kg", "10kg", "15kg", "20kg"]).notes if "looks numeric" in note)
    assert "has values such as “5kg” and “10kg”" in note


def test_an_attribute_with_missing_values_is_not_said_to_tell_the_target_in_every_row():
    rows = [f"{n % 7},{'' if n == 0 else 'uv'[n % 2]},{'pq'[n % 2]}" for n in range(30)]
    (note,) = read_table("\n".join(["a,b,c", *rows]).encode(), "c").notes
    assert "wherever it has a value" in note
