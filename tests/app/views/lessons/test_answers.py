from treetutor_app.views.lessons.course.answers import name_of
from treetutor_app.views.lessons.course.syllabus import load_course


def test_a_question_keeps_the_key_that_release_0_3_gave_it():
    assert name_of(load_course().entries["trees"].lesson.questions[0]) == "560ba9db0baf"
