"""The pages, by path and title, and the menu that each is under."""

MENUS = {
    "Learn": {"lessons": "Lessons", "impurity": "Impurity", "limits": "Limits", "lecture": "Lecture"},
    "Trees": {"data": "Data", "grow": "Grow", "prune": "Prune", "predict": "Predict", "compare": "Compare"},
    "Ensembles": {"forest": "Forest", "adaboost": "AdaBoost", "gradient-boosting": "Gradient boosting"},
    "Try it": {"build": "Build", "practice": "Practice"},
}
PAGES = {path: title for pages in MENUS.values() for path, title in pages.items()}
HOME, LESSONS, LECTURE = "grow", "lessons", "lecture"
PRUNE, PREDICT, COMPARE, BUILD = "prune", "predict", "compare", "build"
