"""What a reader sees of some HTML."""

import html
import re


def plain(markup):
    return html.unescape(re.sub("<[^>]+>", "", markup))
