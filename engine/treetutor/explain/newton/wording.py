"""Newton boosting's wording for the pages and documents that all ensembles share."""

from treetutor.explain.gradient.wording import GradientWording
from treetutor.text.messages import Message


class NewtonWording(GradientWording):
    algorithm = Message("Newton boosting")
