"""The glossary, with its search box."""

import streamlit as st

from treetutor.text.markup import escape
from treetutor.text.messages import quoted, sentences, tr, tr_data
from treetutor_app.views.lessons.banner import BACK, link_onward, link_to
from treetutor_app.views.lessons.course import place
from treetutor_app.views.lessons.course.files import CONTENTS
from treetutor_app.views.lessons.course.glossary import Term, search
from treetutor_app.views.lessons.course.syllabus import Course
from treetutor_app.widgets.controls import show_text

_LONGEST_SEARCH = 80
_MOST_LESSONS_OFFERED = 3


def show_glossary(course: Course) -> None:
    link_to(place.lesson_address(CONTENTS), tr("All lessons"), icon=BACK)
    st.title(tr("Glossary"), anchor=False)
    # Not part of the link: Back would have to undo it letter by letter.
    query = st.text_input(
        tr("Search in English, Korean, Chinese or Japanese"),
        placeholder=tr("gain, 가지치기, 信息增益, 過学習"),
        key="widget.term",
        type="search",
        live=True,
        width=480,
        persist_state="session",
    )[:_LONGEST_SEARCH]
    found = search(course.terms, query)
    if not found:
        show_text(tr("No term matches {text}. Try a part of the word.", text=quoted(query)), "notice")
        return
    origin = tr("The Korean, Chinese and Japanese names are model-written, and your textbook may use others.")
    show_text(sentences(tr("{n} term is listed.", "{n} terms are listed.", n=len(found)), origin), "aside")
    if query:
        slugs = dict.fromkeys(term.lesson for term in found if term.lesson in course.entries)
        with st.container(key="glossary-lessons", horizontal=True):
            for slug in list(slugs)[:_MOST_LESSONS_OFFERED]:
                link_onward(place.lesson_address(slug), course.entries[slug].title)
    st.html(f'<dl class="glossary">{"".join(_card(term, course) for term in found)}</dl>')


def _card(term: Term, course: Course) -> str:
    """A term as HTML. `lang` makes the browser draw shared characters in each language's own form."""
    names = "".join(
        f'<span><small>{language}</small> <span lang="{code}" translate="no">{escape(name)}</span></span>'
        for code, language, name in term.other_names
    )
    entry = course.entries.get(term.lesson)
    taught = f"<small>{escape(entry.short_title)}</small>" if entry else ""
    return (
        f"<div><dt>{escape(tr_data(term.name))} {taught}</dt><dd>{escape(tr_data(term.means))}</dd>"
        f'<dd class="names">{names}</dd></div>'
    )
