"""A test split that cannot be made is explained on every page, with all its settings open."""

import pytest

from app_running import problems_on, run_page, upload, with_choices


@pytest.mark.parametrize("page", ["grow", "prune", "build", "forest", "adaboost", "gradient-boosting"])
def test_a_split_column_without_training_rows_is_explained(page):
    app = upload(run_page(page), "a.csv", "x,split,y\n1,test,a\n2,validation,b\n3,test,a\n")
    (problem,) = problems_on(with_choices(app, split="column:split"))
    assert "No row is marked train" in problem
