"""Reading back a saved player."""

import base64
import gzip
import json
import re


def story_in(html):
    """Unpack the page's story as its own script does."""
    packed = re.search(r'<script id="story" type="text/plain">([^<]*)<', html)[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)))["story"]


def text_in(html):
    return json.dumps(story_in(html), ensure_ascii=False)


def captions_in(html):
    return {int(step): re.sub("<.*?>", "", one["caption"]) for step, one in story_in(html)["frames"].items()}
