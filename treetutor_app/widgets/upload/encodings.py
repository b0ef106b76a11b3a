"""Choosing the encoding of text that is not Unicode, by how its headings would read."""

import streamlit as st

from treetutor.data.options import ENCODINGS
from treetutor.data.previews import encoding_previews
from treetutor.text.messages import tr
from treetutor_app.server.caches import digest, shared
from treetutor_app.widgets.controls import escape_label, show_text
from treetutor_app.widgets.upload.overrides import FileBeingRead


def encoding_choices(reading: FileBeingRead) -> int:
    """Show a button for each encoding that can read the file. Returns how many there are."""
    file, layout = reading.file, reading.layout
    key = digest("encodings", file.digest, layout.encoding, layout.header)
    previews = shared(key, lambda: encoding_previews(file.content, layout))
    if not previews.keys() - {layout.encoding}:
        return 0
    show_text(tr("This file is not Unicode text. Click the button whose words look correct."), "aside")
    with st.container(key=f"encodings-{reading.place}", gap="xsmall"):
        for encoding, preview in previews.items():
            is_in_use = encoding == layout.encoding
            st.button(
                f"{escape_label(preview)}  \n{'✓ ' * is_in_use}{ENCODINGS[encoding]}",
                f"widget.{reading.place}.encoding.{encoding}",
                on_click=reading.change_file,
                kwargs={"encoding": encoding},
                type="primary" if is_in_use else "secondary",
                width="stretch",
            )
    return len(previews)
