from treetutor_app.views.lessons.course.answers import name_of
from treetutor_app.views.lessons.course.lesson import LessonQuestion
from treetutor_app.views.lessons.course.syllabus import load_course

# In the order of the course.
KEYS_IN_0_3 = """560ba9db0baf 425b20b496a0 1bbb0f36e6d7 4aa4c488bcbb 38073e5336de 1b00d1a12e98 20b83b21f033
2cd1c5a0e658 47e534a1bfb4 04e00238efbd 903a5af03f97 6e2f6247460f 92d660dc3105 0e1aec10849f a2e94aca7cd1
9955126809b4 c4fb3a89fd4a c9fb283ba8a8 2adc0ee2a8a6 217bc5a7672a 9e31ae032288 b1827a2b5b81 6e541b4da856
dcb9865413a9"""
CORRECT_OPTIONS_IN_0_3 = "011202121211021010011111"


def test_the_questions_keep_the_keys_and_correct_options_that_release_0_3_gave_them():
    released = (entry for name, entry in load_course().entries.items() if name != "newton-boosting")
    questions = [one for entry in released for one in entry.lesson.questions]
    assert [name_of(one) for one in questions] == KEYS_IN_0_3.split()
    correct = (place for one in questions for place, option in enumerate(one.options) if option.right)
    assert "".join(map(str, correct)) == CORRECT_OPTIONS_IN_0_3


def test_a_question_without_a_key_has_the_one_that_release_0_3_made_from_its_text():
    options = [{"text": "Two", "why": "It is binary.", "right": True}, {"text": "Three", "why": "It isn't."}]
    assert name_of(LessonQuestion.model_validate({"ask": "How many?", "option": options})) == "a4f1d0445e17"
