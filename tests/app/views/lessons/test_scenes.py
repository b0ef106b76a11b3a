"""The player shows, beside each part of a built-in lesson, what that part says."""

import json

import pytest

from app_running import run_page
from lesson_scenes import captions_on, stories_on
from treetutor_app.views.lessons.course.syllabus import load_course

# From the caption of each lesson's opening, and then of each part.
SCENES = {
    "trees": "5 leaves | 14 rows | starts at the root | is Sunny | a leaf that predicts No | 5 rules",
    "impurity": "0.940 | pure | 1.000 | surprise | entropy of these rows is 0.940 | is 0.459 | 0.357",
    "id3": "Outlook is the best | is 0.940 | Humidity would gain 0.152 | 0.247 | 3 branches "
    "| Humidity is the best | finished | finished",
    "c45": "3 leaves | ≤ 54 is the best | ≤ 85 is the best | Day | 252.825 | Pruning changes",
    "cart": "3 leaves | ties with AnnualIncome | ≤ 2.45 is the best | ≤ 1.75 is the best | flavanoids ≤ 1.57 "
    "| proline ≤ 755 | ≤ 6.5 is the best | 4 leaves",
    "overfitting": "25 leaves | 4 leaves | 25 leaves | 68.9% | 73.8% | 13 leaves | 13 leaves",
    "pruning": "13 leaves to 4 | full tree | 2 errors | is pruned | 67.5% to 75.0% | 2.250 | weakest link",
    "bagging": "50 trees | Tree 1 | Tree 2 | pick 1 of 14 | out-of-bag | 14.0%",
    "forests": "100 trees | tree 1 tries 3 | tree 2 tries 3 | 11.4% | Shuffling",
    "adaboost": "3 rounds | same weight | e = 0.3 | 0.4236 | 50.0% | Tree 2 misclassifies rows 3, 4 and 6 "
    "| vote of 3 trees",
    "gradient-boosting": "30 rounds | 1,418 | +582 | leaf's residuals | 94,576 to 9,895 "
    "| 25 rounds | 100 rounds",
    "newton-boosting": "20 rounds | g = F − y | w = −G/(H + λ) | 237,106.8 | 1 split is pruned "
    "| Missing values go | leaves | leaves",
    "limits": "finished | 89.4% | 95.3% | on 4 of the 8 | on 8 of the 8 | misclassifies 2 "
    "| misclassifies 0 | recall is 0.0% | weight of 32 | grandparent",
}


@pytest.mark.parametrize("slug", load_course().entries)
def test_each_part_has_the_scene_that_it_describes_and_the_page_stays_small(slug):
    app = run_page("lessons", lesson=slug)
    pairs = zip(SCENES[slug].split(" | "), captions_on(app), strict=True)
    assert [(phrase, caption) for phrase, caption in pairs if phrase not in caption] == []
    assert len(json.dumps(stories_on(app))) < 1_700_000


@pytest.mark.slow
def test_every_card_has_a_picture():
    pictures = [
        one.proto.body for one in run_page("lessons").get("html") if one.proto.body.startswith("<img")
    ]
    assert len(set(pictures)) == len(SCENES)
