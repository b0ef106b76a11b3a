"""Every way to take a model away. The page, the library and the command line all offer this list."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

from treetutor.export.model import AnyModel, EnsembleModel, Model


@dataclass(frozen=True)
class Format:
    title: str
    suffix: str
    mime_type: str
    write: Callable[[Model], str]


def _from_tree(
    module: str, function: str, for_voters: str = "", is_code: bool = False
) -> Callable[[Model], str]:
    """A format's module is imported when it is first used, since some bring slow libraries.

    Of a rule set or boosted trees, a format with nothing `for_voters` shows the model's first tree.
    Code also needs to know how the columns were read.
    """

    def write(model: Model) -> str:
        columns = [model.columns] if is_code else []
        if model.voters and for_voters:
            return str(
                getattr(import_module(f"{__package__}.c50_formats"), for_voters)(model.voters, *columns)
            )
        return str(getattr(import_module(f"treetutor.{module}"), function)(model.tree, *columns))

    return write


def _solution(model: Model) -> str:
    from treetutor.export.documents.solution import solution_html

    return solution_html(model.training, model.frame)


def _saved_model(model: AnyModel) -> str:
    from treetutor.export.model_file import model_json

    return model_json(model)


def _summary(model: EnsembleModel) -> str:
    from treetutor.export.documents.ensemble_text import ensemble_text

    return ensemble_text(model.ensemble)


FORMATS = {
    "text": Format(
        "Text tree", ".txt", "text/plain", _from_tree("export.documents.text", "tree_text", "voters_text")
    ),
    "rules": Format(
        "If-then rules",
        ".txt",
        "text/plain",
        _from_tree("export.documents.text", "rules_text", "voters_rules"),
    ),
    "dot": Format(
        "Graphviz DOT", ".dot", "text/vnd.graphviz", _from_tree("export.documents.dot", "tree_dot")
    ),
    "svg": Format("SVG picture", ".svg", "image/svg+xml", _from_tree("drawing.svg", "tree_svg")),
    "latex": Format(
        "LaTeX forest", ".tex", "application/x-tex", _from_tree("export.documents.latex", "tree_latex")
    ),
    "python": Format(
        "Python function",
        ".py",
        "text/x-python",
        _from_tree("export.code.python", "tree_python", "voters_python", is_code=True),
    ),
    "sql": Format(
        "SQL CASE",
        ".sql",
        "application/sql",
        _from_tree("export.code.sql", "tree_sql", "voters_sql", is_code=True),
    ),
    "html": Format("Worked solution", ".html", "text/html", _solution),
    "json": Format("Saved model", ".json", "application/json", _saved_model),
}
ENSEMBLE_FORMATS: dict[str, Callable[[EnsembleModel], str]] = {"text": _summary, "json": _saved_model}


def export(model: AnyModel, name: str) -> str:
    if name not in FORMATS:
        raise ValueError(f"There is no format named {name!r}. There are: {', '.join(FORMATS)}.")
    if isinstance(model, Model):
        return FORMATS[name].write(model)
    if name not in ENSEMBLE_FORMATS:
        raise ValueError(f"The format {name} shows a single tree. Choose a member, or use text or json.")
    return ENSEMBLE_FORMATS[name](model)
