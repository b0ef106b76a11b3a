"""Buttons that download a player as one web page, with its rows or without."""

from treetutor.player.standalone.page import player_page
from treetutor.player.standalone.stored_story import WITH_ROWS, WITHOUT_ROWS, ShowsModel, stored_story
from treetutor.player.story import Story
from treetutor.text.messages import tr
from treetutor_app.widgets.controls import show_text
from treetutor_app.widgets.grids import download


def page_buttons(story: Story, step: int) -> None:
    show_text(tr("The page is one file. It works offline, and on any web site or learning platform."))
    download(
        tr("With the rows"), lambda: player_page(story, (step, 0), str(WITH_ROWS)), "tree.html", "text/html"
    )
    show_text(tr("Whoever has this file can read values from the rows of your table."), "aside")
    if isinstance(story, ShowsModel):
        download(
            tr("Without the rows"),
            lambda: player_page(stored_story(story.model), note=str(WITHOUT_ROWS)),
            "tree-without-rows.html",
            "text/html",
        )
        remains = tr(
            "This file holds only the model and its gains. A threshold or the prediction of a small leaf can "
            "still equal a value of a row."
        )
        show_text(remains, "aside")
