"""The export formats, which the app, the library and the command line all offer."""

from collections.abc import Callable
from dataclasses import dataclass

from treetutor.drawing.svg import tree_svg
from treetutor.export.c50_formats import voters_python, voters_sql, voters_text
from treetutor.export.code.python import tree_python
from treetutor.export.code.sql import tree_sql
from treetutor.export.documents.latex import tree_latex
from treetutor.export.documents.text import rules_text, tree_text
from treetutor.export.model import AnyModel, EnsembleModel, Model
from treetutor.export.original_names import with_original_names
from treetutor.text.messages import Message, tr
from treetutor.tree.newton import NewtonTree


@dataclass(frozen=True)
class ExportFormat:
    title: Message
    suffix: str
    mime_type: str
    write: Callable[[Model], str]


def _text(model: Model) -> str:
    return voters_text(model.voters, tree_text) if model.voters else tree_text(model.tree)


def _rules(model: Model) -> str:
    return voters_text(model.voters, rules_text) if model.voters else rules_text(model.tree)


def _python(model: Model) -> str:
    columns = model.columns
    return voters_python(model.voters, columns) if model.voters else tree_python(model.tree, columns)


def _sql(model: Model) -> str:
    return voters_sql(model.voters, model.columns) if model.voters else tree_sql(model.tree, model.columns)


# The formats below need libraries that are slow to import, so each is imported on first use.
def _dot(model: Model) -> str:
    from treetutor.export.documents.dot import tree_dot

    return tree_dot(model.tree)


def _solution(model: Model) -> str:
    from treetutor.export.documents.solution import solution_html

    if isinstance(model.tree, NewtonTree):
        raise ValueError(tr("Newton boosting has no worked solution. Use `explain` for each node."))
    return solution_html(model.training, model.frame)


def _saved_model(model: AnyModel) -> str:
    from treetutor.export.model_file import model_json

    return model_json(model)


def _summary(model: EnsembleModel) -> str:
    from treetutor.export.documents.ensemble_text import ensemble_text

    return ensemble_text(model.ensemble)


# Of a rule set or boosted trees, the three drawings show the model's first tree.
FORMATS = {
    "text": ExportFormat(Message("Text tree"), ".txt", "text/plain", _text),
    "rules": ExportFormat(Message("If-then rules"), ".txt", "text/plain", _rules),
    "dot": ExportFormat(Message("Graphviz DOT"), ".dot", "text/vnd.graphviz", _dot),
    "svg": ExportFormat(Message("SVG picture"), ".svg", "image/svg+xml", lambda model: tree_svg(model.tree)),
    "latex": ExportFormat(
        Message("LaTeX picture"), ".tex", "application/x-tex", lambda model: tree_latex(model.tree)
    ),
    "python": ExportFormat(Message("Python function"), ".py", "text/x-python", _python),
    "sql": ExportFormat(Message("SQL query"), ".sql", "application/sql", _sql),
    "html": ExportFormat(Message("Worked solution"), ".html", "text/html", _solution),
    "json": ExportFormat(Message("Saved model"), ".json", "application/json", _saved_model),
}
_FOR_PROGRAMS = ("python", "sql", "json")
ENSEMBLE_FORMATS: dict[str, Callable[[EnsembleModel], str]] = {"text": _summary, "json": _saved_model}


def export(model: AnyModel, name: str) -> str:
    if name not in FORMATS:
        raise ValueError(f"There is no format named {name!r}. There are: {', '.join(FORMATS)}.")
    if name in _FOR_PROGRAMS:
        model = with_original_names(model)
    if isinstance(model, Model):
        return FORMATS[name].write(model)
    if name not in ENSEMBLE_FORMATS:
        raise ValueError(f"The format {name} shows a single tree. Choose a member, or use text or json.")
    return ENSEMBLE_FORMATS[name](model)
