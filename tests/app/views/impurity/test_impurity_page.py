import pytest

from app_running import run_page, words_on


def impurity(**params):
    return run_page("impurity", **{f"impurity_{name}": value for name, value in params.items()})


@pytest.mark.parametrize(
    ("params", "said"),
    [
        ({}, "0.940 bits, the Gini impurity is 0.459 and the error rate is 0.357"),
        ({"counts": "7,0", "halved": "yes"}, "The node is pure"),
        ({"counts": "1,2,3"}, "This picture needs 2 counts"),
        (
            {"curve": "three", "three": "2,2,2"},
            "1.585 bits, the Gini impurity is 0.667 and the error rate is 0.667",
        ),
        ({"curve": "numbers"}, "The variance is 6.500"),
        ({"curve": "numbers", "numbers": "3"}, "The variance is 0.000"),
        ({"tab": "surprise", "outcomes": 1024}, "10.000 bits"),
        ({"tab": "surprise", "ways": 9}, "more outcomes than there are"),
        ({"tab": "surprise", "meaning": "code", "classes": "8 4 2 2"}, "1.750 bits per row"),
        ({"tab": "surprise", "meaning": "code", "classes": "8 0"}, "0.000 bits per row"),
        ({"tab": "surprise", "meaning": "deviance"}, "lowest, 18.249"),
        (
            {"tab": "surprise", "meaning": "gini", "draws": 10**12},
            "65.5%, is the probability that two rows drawn at random have different classes. In 100,000 "
            "draws",
        ),
        ({"tab": "split"}, "by 0.266, and A2 lowers it by 0.121"),
        ({"tab": "split", "a1": "2 3 / 4 0 / 3 2", "a2": ""}, "0.247. It lowers the entropy of [9+, 5−]"),
        (
            {"tab": "split", "a1": "50 0 0 / 0 50 50", "a2": "<b>"},
            "0.918. It lowers the entropy of [50, 50, 50]",
        ),
        ({"tab": "trap"}, "Day has a different value in every row"),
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
    next(button for button in app.button if "A tie" in button.label).click().run()
    assert words_on(app)[0].startswith("By error rate, the two splits tie")


@pytest.mark.parametrize("box", ["a1", "a2"])
def test_the_headline_is_about_the_typed_split_and_not_the_example_beside_it(box):
    headline = words_on(impurity(tab="split", **{box: "2 3 / 4 0 / 3 2"}))[0]
    assert (
        headline
        == f"{box.upper()} has a gain of 0.247. It lowers the entropy of [9+, 5−] from 0.940 to 0.694."
    )
