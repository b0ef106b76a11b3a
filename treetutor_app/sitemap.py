"""The pages, by path and title, and the menu that each is under."""

from treetutor.text.messages import Message

MENUS = {
    Message("Learn", context="menu"): {
        "lessons": Message("Lessons", context="page"),
        "impurity": Message("Impurity", context="page"),
        "limits": Message("Limits", context="page"),
        "lecture": Message("Lecture", context="page"),
    },
    Message("Trees", context="menu"): {
        "data": Message("Data", context="page"),
        "grow": Message("Grow", context="page"),
        "prune": Message("Prune", context="page"),
        "predict": Message("Predict", context="page"),
        "compare": Message("Compare", context="page"),
    },
    Message("Ensembles", context="menu"): {
        "forest": Message("Forest", context="page"),
        "adaboost": Message("AdaBoost", context="page"),
        "gradient-boosting": Message("Gradient boosting", context="page"),
    },
    Message("Try it", context="menu"): {
        "build": Message("Build", context="page"),
        "practice": Message("Practice", context="page"),
    },
}
PAGES = {path: title for pages in MENUS.values() for path, title in pages.items()}
HOME, LESSONS, LECTURE = "grow", "lessons", "lecture"
PRUNE, PREDICT, COMPARE, BUILD = "prune", "predict", "compare", "build"
