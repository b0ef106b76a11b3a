import pytest

from app_running import run_page, words_on


def test_the_rows_tab_has_li_hangs_weights_after_round_two():
    app = run_page("adaboost", ada_step=8, ada_tab="rows")
    assert "Round 2: e = 0.2143, α = 0.6496, Z = 0.8207" in words_on(app)
    expected = [1 / 22] * 3 + [1 / 6] * 3 + [7 / 66] * 3 + [1 / 22]
    assert app.dataframe[0].value.iloc[:, -3].astype(float).tolist() == pytest.approx(expected, abs=1e-5)
