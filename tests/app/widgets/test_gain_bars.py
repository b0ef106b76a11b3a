import re
from xml.etree import ElementTree

import pandas as pd
import pytest

from app_running import run_page
from treetutor.data.encoded import encode
from treetutor.explain.working import Working
from treetutor.growing.grower import grow
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings
from treetutor_app.widgets.charts.gains import gain_bars


def test_the_bars_are_as_long_as_mitchells_gains_and_need_no_plotly():
    app = run_page()
    (bars,) = (one.proto.body for one in app.get("html") if 'class="bars"' in one.proto.body)
    widths = {name: float(width) for name, width in re.findall(r">(\w+)</dt>.*?width: ([\d.]+)%", bars)}
    gains = {"Outlook": 0.246, "Humidity": 0.151, "Wind": 0.048, "Temperature": 0.029}
    assert widths == pytest.approx({name: 100 * gain / 0.246 for name, gain in gains.items()}, abs=0.5)
    assert not app.get("plotly_chart")


def test_a_name_beside_its_bar_stays_text():
    table = encode(pd.DataFrame({'<b a="">': list("aabb")}), pd.Series(list("xxyy"), name="y"))
    root = Working(Replay(table, Settings(), grow(table, Settings())), 0)
    assert ElementTree.fromstring(gain_bars(root, root.candidates)).find("dl/dt").text == '<b a="">'
