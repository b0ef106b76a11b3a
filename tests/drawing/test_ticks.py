import pytest

from treetutor.data.schema import Attribute
from treetutor.drawing.ticks import axis_ticks


@pytest.mark.parametrize("high", [0.00037, 1, 260_000, 7.7e11])
@pytest.mark.parametrize("length", [40, 120, 240])
def test_an_axis_has_at_least_two_ticks(high, length):
    assert len(axis_ticks(Attribute("Gain", "number"), -0.1 * high, high, length, 13)) >= 2
