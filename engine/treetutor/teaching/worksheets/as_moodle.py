"""A set as Moodle XML: a category for each topic, with a Cloze question for each variant."""

import base64
import hashlib
import re
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from treetutor.drawing.svg import tree_svg
from treetutor.export.documents.printing import with_details_open
from treetutor.teaching.exercises import Exercise, Question
from treetutor.teaching.exercises.checking import slip_reach
from treetutor.teaching.exercises.tolerances import ROUNDING
from treetutor.teaching.worksheets.mixes import SheetPart, Work, parts_of
from treetutor.teaching.worksheets.papers import right_answers, rows_listed
from treetutor.text.markup import NOTHING, RichText, escape, heading, lines, paragraph
from treetutor.text.messages import rich, tr


def as_moodle(variants: Sequence[Work]) -> bytes:
    # Two sets imported into one course must not share their categories.
    digests = "".join(part.exercise.digest for work in variants for part in parts_of(work))
    name = f"TreeTutor {hashlib.sha256(digests.encode()).hexdigest()[:6]}"
    quiz = Element("quiz")
    for parts in zip(*map(parts_of, variants), strict=True):
        topic = parts[0].exercise.title.replace("/", "//")
        _add_text(SubElement(quiz, "question", type="category"), "category", f"top/{name}/{topic}")
        quiz.extend(_cloze(part.exercise, number) for number, part in enumerate(parts, 1))
    indent(quiz)
    return bytes(tostring(quiz, "utf-8", xml_declaration=True))


def _add_text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = text
    return element


def _cloze(exercise: Exercise, number: int) -> Element:
    # Moodle has no field for a drawing, and refuses a choice of one.
    asked = [pair for pair in SheetPart(exercise, "").lettered() if pair[1].is_numeric or pair[1].options[1:]]
    text, working = [_html(lines(exercise.statement, rows_listed(exercise.frame)))], []
    if exercise.given_tree:
        text.append(
            f'<p><img src="@@PLUGINFILE@@/tree.svg" class="img-fluid" alt="{escape(tr("Tree"))}"></p>'
        )
    for letter, one in asked:
        text += [_html(paragraph(f"{letter} ", one.prompt, one.allowance)), f"<div>{_field(one)}</div>"]
        answer = paragraph(rich("**Answer: {answer}**", answer=right_answers(one)))
        working += [heading(f"{letter} {one.label}"), answer, one.working]
    question = Element("question", type="cloze")
    _add_text(question, "name", f"{exercise.title}: {tr('Variant {number}', number=number)}")
    element = _add_text(question, "questiontext", "\n".join(text), format="html")
    if exercise.given_tree:
        picture = base64.b64encode(tree_svg(exercise.given_tree, for_paper=True).encode()).decode()
        SubElement(element, "file", name="tree.svg", path="/", encoding="base64").text = picture
    _add_text(question, "generalfeedback", _html(lines(*working)), format="html")
    return question


def _html(wording: RichText) -> str:
    """HTML in which no brace can open a field."""
    html = with_details_open(wording).replace("<table>", '<table class="table table-sm w-auto">')
    return _as_entities(r"[{}\\]", html)


def _as_entities(pattern: str, text: str) -> str:
    return re.sub(pattern, lambda found: f"&#{ord(found[0])};", text)


def _in_field(html: str) -> str:
    """Escape HTML once more, since the importer decodes the entities in a field after parsing it."""
    return _as_entities("[&~#%=]", _as_entities(r"[{}\\]", html))


def _field(question: Question) -> str:
    kind, answers = ("NUMERICAL", _numbers) if question.is_numeric else ("MULTICHOICE_V", _choices)
    written = (
        f"{'=' if is_right else ''}{answer}{'#' if remark.html else ''}{_in_field(remark.html)}"
        for is_right, answer, remark in answers(question)
    )
    return f"{{1:{kind}:{'~'.join(written)}}}"


def _choices(question: Question) -> Iterator[tuple[bool, str, RichText]]:
    right = {question.answer: NOTHING} | {one.value: one.remark for one in question.alternatives}
    remarks = {one.value: one.message for one in reversed(question.slips)} | right
    for option in question.options:
        yield option in right, _in_field(escape(option)), remarks.get(option, NOTHING)


def _numbers(question: Question) -> Iterator[tuple[bool, str, RichText]]:
    """The right answers and then the slips, since Moodle takes the first that matches."""
    for low, high in question.spans:
        # Moodle's interval includes both ends, and a threshold's leaves out the high one.
        reach = (high - low) / 2
        yield True, f"{low + reach * (1 - 1e-6):.15g}:{reach:.15g}", NOTHING
    if not question.spans:
        yield True, f"{question.answer:.12g}:{question.tolerance:g}", NOTHING
    for one in question.alternatives:
        yield True, f"{one.value:.12g}:{min(question.tolerance, ROUNDING):g}", one.remark
    for slip in question.slips:
        yield False, f"{slip.value}:{slip_reach(question, ROUNDING):g}", slip.message
