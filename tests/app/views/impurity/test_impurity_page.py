import pytest

from app_running import run_page, words_on


def impurity(**params):
    return run_page("impurity", **{f"impurity_{name}": value for name, value in params.items()})


@pytest.mark.parametrize(
    ("params", "said"),
    [
        ({}, "entropy 0.940, Gini 0.459, error 0.357"),
        ({"counts": "7,0", "halved": "yes"}, "The node is pure"),
        ({"counts": "1,2,3"}, "This picture needs 2 counts"),
        ({"curve": "three", "three": "2,2,2"}, "entropy 1.585, Gini 0.667, error 0.667"),
        ({"curve": "numbers"}, "the variance, 6.500"),
        ({"curve": "numbers", "numbers": "3"}, "the variance, 0.000"),
        ({"tab": "surprise", "outcomes": 1024}, "10.000 bits"),
        ({"tab": "surprise", "ways": 9}, "more ways than there are outcomes"),
        ({"tab": "surprise", "meaning": "code", "classes": "8 4 2 2"}, "1.750 bits on average"),
        ({"tab": "surprise", "meaning": "code", "classes": "8 0"}, "0.000 bits on average"),
        ({"tab": "surprise", "meaning": "deviance"}, "The least, 18.249"),
        ({"tab": "surprise", "meaning": "gini", "draws": 10**12}, "65.5% of the time. In 100,000 draws"),
        ({"tab": "split"}, "by 0.266, and A2 by only 0.121"),
        ({"tab": "split", "a1": "2 3 / 4 0 / 3 2", "a2": ""}, "[9+, 5−] by 0.247"),
        ({"tab": "split", "a1": "50 0 0 / 0 50 50", "a2": "<b>"}, "[50, 50, 50] by 0.918"),
        ({"tab": "trap"}, "Day names each row"),
    ],
)
def test_a_link_opens_any_picture_on_any_counts(params, said):
    assert said in " ".join(words_on(impurity(**params)))


def test_a_changed_count_goes_into_the_link_and_the_last_row_stays():
    app = impurity()
    app.number_input[0].set_value(0).run()
    app.number_input[1].set_value(0).run()
    assert app.session_state["link"].values["impurity_counts"] == "0,5"


def test_an_example_fills_in_both_splits():
    app = impurity(tab="split")
    next(button for button in app.button if "400" in button.label).click().run()
    assert words_on(app)[0].startswith("By error rate the two tie")
