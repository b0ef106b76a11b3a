import numpy as np
import pytest

from treetutor.data.encoded import encode
from treetutor.explain.regions import find_regions
from treetutor.growing.grower import grow
from treetutor.growing.settings import Settings
from treetutor_app.state.catalogue import load_builtin


def grown(slug, algorithm):
    table = encode((read := load_builtin(slug)).X, read.y)
    return table, grow(table, Settings(algorithm))


def test_with_every_attribute_shown_each_row_lies_in_a_cell_of_its_own_prediction():
    table, tree = grown("moons", "cart")
    regions = find_regions(tree, table, (0, 1))
    across, up = (
        np.searchsorted(edges, values) - 1 for edges, values in zip(regions.edges, table.values, strict=True)
    )
    assert (regions.is_exact, regions.not_shown) == (True, [])
    assert (regions.predictions[up, across] == tree.predict(table.values)).all()


def test_an_attribute_off_the_axes_is_named_and_blends_its_branches():
    table, tree = grown("playtennis", "id3")
    regions = find_regions(tree, table, (table.schema.index_of("Outlook"), table.schema.index_of("Humidity")))
    assert regions.not_shown == [table.schema.index_of("Wind")]
    # Sunny, Overcast and Rain across; High and Normal up. Of 5 rainy days, 3 have weak wind.
    assert regions.outputs[..., 0] == pytest.approx(np.array([[0, 1, 0.6], [1, 1, 0.6]]))
