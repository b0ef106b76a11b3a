"""Every page, tab, story and command is run in the pseudo-language, and must show no plain English."""

import re

import pytest
from streamlit.testing.v1 import AppTest

from leaks import leaks_at, leaks_in, report, texts_on
from treetutor.teaching.exercises import TOPICS
from treetutor.text.language import ENGLISH, PSEUDO, set_language
from treetutor_app.cli import main
from treetutor_app.locations import ROOT
from treetutor_app.sitemap import PAGES

# Besides each page as it opens, these bring out its other stories and wording.
ADDRESSES = [
    *PAGES,
    "lessons?lesson=trees",
    "lessons?lesson=impurity",
    "lessons?lesson=limits",
    "lessons?lesson=glossary",
    "grow?data=watermelon-missing&algorithm=c45",
    "grow?data=weather-numeric&algorithm=cart&tab=thresholds",
    "grow?data=ten-steps&algorithm=cart",
    "grow?data=contact-lenses&algorithm=c50&rules=yes&winnow=yes&trials=3",
    "prune?data=weather-numeric&algorithm=c45&pruning=pessimistic&prune_tab=error",
    "prune?data=iris&algorithm=cart&pruning=cost_complexity&prune_tab=alpha",
    "prune?data=weather-numeric&algorithm=c50&prune_tab=error",
    "prune?data=watermelon-holdout&early_stopping=yes&prune_tab=error",
    "predict?data=iris&algorithm=c50&rules=yes&predict_tab=all",
    "predict?data=ten-steps&algorithm=cart&predict_tab=rows",
    "predict?data=playtennis&model=forest&predict_tab=rows",
    "forest?data=ten-steps&forest_tab=vote",
    "forest?data=playtennis&forest_tree=1",
    "adaboost?data=ten-steps&ada_tab=rows",
    "gradient-boosting?data=playtennis&boost_tab=rows",
    "gradient-boosting?data=rent&boost_method=newton&boost_gamma=20000&boost_tab=growth",
    "gradient-boosting?data=watermelon-missing&boost_method=newton&boost_tree=1&boost_gamma=1",
    "impurity?impurity_tab=surprise&impurity_meaning=code",
    "limits?limits_tab=greedy&limits_greedy=count",
    "compare?data=playtennis&compare_a=id3&compare_c=gradient&compare_tab=trees",
    *(f"practice?topic={topic}&practice_tab=exercise" for topic in TOPICS),
]
COMMANDS = ["inspect", "grow", "grow --format rules", "grow --format html", "explain"]


@pytest.mark.slow
@pytest.mark.parametrize("address", ADDRESSES)
def test_no_text_on_a_page_bypasses_the_catalogue(address):
    if leaks := leaks_at(address):
        pytest.fail(report(leaks), pytrace=False)


@pytest.mark.parametrize("command", COMMANDS)
def test_no_output_of_a_command_bypasses_the_catalogue(command, capsys):
    try:
        assert main([*command.split(), str(ROOT / "datasets" / "playtennis.csv"), "--language", PSEUDO]) == 0
    finally:
        set_language(ENGLISH)
    # A command reads a user's file, whose names are never translated.
    own = "|".join(re.findall("[A-Za-z]{2,}", (ROOT / "datasets" / "playtennis.csv").read_text("utf-8")))
    output = re.sub(rf"\b({own})\b", "", "".join(capsys.readouterr()))
    assert [leak for line in output.split("\n\n") for leak in leaks_in(line)] == []


def test_leaks_are_found_in_each_kind_of_element():
    def script():
        import pandas as pd
        import plotly.graph_objects as go
        import streamlit as st

        st.sidebar.selectbox("Ďéṗţĥ", ["one"], help="two `code`")
        st.html('<p title="three">Šṗļîţ <b>Öûţļööķ</b> four ID3</p><style>p { color: red }</style>')
        st.expander("five").dataframe(pd.DataFrame({"six": ["seven"]}))
        st.plotly_chart(go.Figure(go.Bar(x=["eight"], y=[1]), {"xaxis_title": "nine"}))
        st.components.v2.component("probe", html="<p>ten</p>")(data={"text": "Eleven", "kind": "leaf"})
        st.toast("twelve")

    texts = [text for _, text in texts_on(AppTest.from_function(script, default_timeout=60).run())]
    words = {leak.split("[[")[1].split("]]")[0] for text in texts for leak in leaks_in(text)}
    assert words == {
        *["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "Eleven", "twelve"]
    }


def test_a_word_of_a_built_in_table_is_a_leak():
    assert leaks_in("Öûţļööķ = Sunny") == ["Öûţļööķ = [[Sunny]]"]


def test_style_sheets_hold_no_words():
    sheets = [path for folder in ("engine", "treetutor_app") for path in (ROOT / folder).rglob("*.css")]
    assert sheets
    assert [
        path.name for path in sheets if re.search(r'content: *"[^"\\]*[a-z]{2}', path.read_text("utf-8"))
    ] == []
