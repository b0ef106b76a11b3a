import pytest

from treetutor.data.schema import Schema


@pytest.mark.parametrize(
    ("positive", "negative"),
    [
        ("Yes", "No"),
        ("함", "안 함"),
        ("승인", "미승인"),
        ("购买", "不购买"),
        ("Spam", "Not spam"),
        ("smoker", "non-smoker"),
    ],
)
def test_the_class_that_means_yes_is_listed_first_in_either_order(positive, negative):
    for classes in ((positive, negative), (negative, positive)):
        assert classes[Schema((), "y", classes).display_order[0]] == positive


@pytest.mark.parametrize("classes", [("female", "male"), ("note", "e"), ("no rain", "rain", "snow")])
def test_other_classes_keep_their_order(classes):
    assert Schema((), "y", classes).display_order == tuple(range(len(classes)))
