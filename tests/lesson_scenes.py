"""Reading what the Lessons page sends to its player."""

import json

from app_running import components_on
from plain_text import plain


def stories_on(app):
    return [
        json.loads(one.proto.json) for one in components_on(app) if one.proto.component_name == "lesson-story"
    ]


def captions_on(app):
    """The player's caption beside the lesson's opening, and beside each of its parts."""
    captions = {
        int(part): plain(story["frames"][str(step)]["caption"])
        for story in stories_on(app)
        for part, (step, _) in story["cues"].items()
    }
    return [captions[part] for part in range(len(captions))]
