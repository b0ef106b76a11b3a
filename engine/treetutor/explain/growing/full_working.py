"""A node's whole working, top to bottom, for a terminal or a printed page."""

from treetutor.explain.growing import sections
from treetutor.explain.growing.candidates import (
    candidate_section,
    candidates_table,
    own_section,
    selection_note,
)
from treetutor.explain.growing.captions import decision_caption
from treetutor.explain.working import Working
from treetutor.text.markup import RichText, heading, joined, lines, tagged
from treetutor.text.messages import tr
from treetutor.tree.arrays import Stop

_WORKED_IN_A_NOTEBOOK = 2
_NOTEBOOK_STYLE = """div.treetutor-working.treetutor-working {
  h3 { margin: 0.9em 0 0.2em; font-size: 1.1em; font-weight: 700; }
  p, table { margin: 0.3em 0; }
  math { margin: 0.2em 0; font-size: 1.1em; }
  .decision { padding: 0.3em 0.7em; border-left: 3px solid #3aa981; font-size: 1.15em; }
  .winner { font-weight: 700; }
  .note, .out { opacity: 0.75; }
  .branches span { display: block; }
}"""


def full_working(working: Working, max_worked: int | None = None) -> RichText:
    """Write out a node's working. Only the best `max_worked` candidates get their formulas."""
    parts = [tagged("p", decision_caption(working), 'class="decision"')]
    if working.stop != Stop.EMPTY:
        parts += [sections.rows_section(working), sections.impurity_section(working)]
    if working.was_searched:
        parts.append(
            lines(heading(tr("Candidate splits")), candidates_table(working), selection_note(working))
        )
        scored = [candidate for candidate in working.candidates if candidate.has_split]
        parts += [candidate_section(working, candidate) for candidate in scored[:max_worked]]
    is_leaf = working.tree.is_leaf(working.node)
    if working.is_by_hand and not is_leaf:
        parts.append(own_section(working))
    parts.append(sections.leaf_section(working) if is_leaf else sections.split_section(working))
    return joined([tagged("section", part) for part in parts], "\n\n")


def working_text(working: Working) -> str:
    return full_working(working).text


def working_html(working: Working) -> str:
    """Write the working for a notebook, whose MathJax must not read a user's $ as a formula."""
    content = full_working(working, _WORKED_IN_A_NOTEBOOK).html
    classes = "treetutor-working tex2jax_ignore mathjax_ignore"
    return f'<div class="{classes}"><style>{_NOTEBOOK_STYLE}</style>{content}</div>'
