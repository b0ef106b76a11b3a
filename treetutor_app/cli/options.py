"""The options that commands share. Each group is a dataclass, whose fields are declared here alone."""

import csv
import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from treetutor.data.encoded import EncodedTable
from treetutor.data.options import DateOrder, DecimalMark, ReadOptions, Task
from treetutor.data.schema import Integers
from treetutor.data.table import Table
from treetutor.growing.algorithms import (
    AlgorithmName,
    ClassWeight,
    CriterionName,
    GroupingRule,
    RatioRule,
    ThresholdRule,
    ZeroGainRule,
)
from treetutor.growing.settings import Settings
from treetutor.pruning.roles import roles_from_labels, split_rows
from treetutor.pruning.settings import Choice, EqualErrorRule, Formula, Method, Pruning, Risk
from treetutor.text.language import ENGLISH, languages, set_language
from treetutor.text.messages import Message, quoted, tr

Out = Annotated[Path | None, Option(metavar="FILE", help="Write to this file.")]
Names = list[str] | None
Nodes = list[int] | None
AnyAlgorithm = Literal[
    AlgorithmName, "bagging", "forest", "extra-trees", "adaboost", "gradient-boosting", "newton-boosting"
]

_LANGUAGE = inspect.Parameter(
    "language",
    inspect.Parameter.KEYWORD_ONLY,
    default=ENGLISH,
    annotation=Annotated[str, Option(metavar="|".join(languages()), help="The language of the output.")],
)
_SEPARATOR_WORDS = {"tab": "\t", "\\t": "\t", "space": " "}
_C50_OPTIONS = ("subsets", "winnow", "rules", "trials", "cost", "global_pruning")
# What each option that takes a column's name says about the column.
_COLUMN_OPTIONS: dict[str, dict[str, Any]] = {
    "use": {"used": True},
    "ignore": {"used": False},
    "number": {"kind": "number"},
    "category": {"kind": "category"},
    "date": {"kind": "date"},
    "markers_are_gaps": {"markers_are_gaps": True},
    "markers_are_values": {"markers_are_gaps": False},
}


def option_help(text: str, metavar: str | None = None) -> Any:
    """Declare an option with this help text."""
    return Option(help=text, metavar=metavar)


def _columns(text: str) -> Any:
    return option_help(f"{text} Can be repeated.", "COLUMN")


@dataclass(frozen=True)
class ReadingOptions:
    target: Annotated[
        str | None, option_help("What to predict. Default: the last column that can be.", "COLUMN")
    ] = None
    task: Annotated[Task | None, option_help("What the target holds.")] = None
    encoding: Annotated[str | None, option_help("Such as utf-8, cp949, cp932, gb18030 or big5.")] = None
    separator: Annotated[str | None, option_help("A character, or tab or space.")] = None
    header: Annotated[int | None, Option(min=0, help="The line that holds the names; 0 for none.")] = None
    sheet: Annotated[str | None, option_help("The name of a workbook's sheet.")] = None
    keep_footer: Annotated[bool, Option("--keep-footer", help="Read closing rows as data.")] = False
    decimal: Annotated[DecimalMark | None, option_help("The decimal mark.")] = None
    date_order: Annotated[DateOrder | None, option_help("The order of day, month and year.")] = None
    merge_labels: Annotated[bool | None, option_help("Whether Yes, yes and YES are one value.")] = None
    use: Annotated[Names, _columns("Use a column that the reader would not use.")] = None
    ignore: Annotated[Names, _columns("Do not use a column.")] = None
    number: Annotated[Names, _columns("Read a column as numbers.")] = None
    category: Annotated[Names, _columns("Read a column as categories.")] = None
    date: Annotated[Names, _columns("Read a column as dates.")] = None
    markers_are_gaps: Annotated[Names, _columns("Read NA, None and the like as missing values.")] = None
    markers_are_values: Annotated[Names, _columns("Read NA, None and the like as categories.")] = None

    @property
    def options(self) -> ReadOptions:
        separator = _SEPARATOR_WORDS.get(self.separator or "", self.separator)
        options = ReadOptions(**_given(ReadOptions, vars(self) | {"separator": separator}))
        for option, changes in _COLUMN_OPTIONS.items():
            for name in getattr(self, option) or ():
                options = options.with_column(name, **changes)
        return options

    def flags_for(self, wanted: ReadOptions) -> str:
        """Return the flags that would turn these options into the `wanted` ones."""
        now, flags = self.options, []
        changed = {name: value for name, value in vars(wanted).items() if value != getattr(now, name)}
        for column in wanted.columns:
            news = dict(vars(column).items() - vars(now.column(column.name)).items())
            options = [option for option, says in _COLUMN_OPTIONS.items() if says.items() <= news.items()]
            flags += [f'{flag(option)} "{column.name}"' for option in options]
            # A column's decimal mark or order of dates is set here for the whole file.
            changed |= {} if options else news
        flags += [f'{flag(name)} "{value}"' for name, value in changed.items() if name in vars(self)]
        return " ".join(flags)


@dataclass(frozen=True)
class TreeOptions:
    """The options for growing and pruning one tree. None leaves a choice to the engine."""

    algorithm: Annotated[AnyAlgorithm | None, option_help(f"Default: {Settings.algorithm}.")] = None
    criterion: Annotated[CriterionName | None, option_help("Default: the algorithm's own.")] = None
    max_depth: Annotated[int | None, option_help("The maximum depth.")] = None
    min_samples_split: Annotated[int | None, option_help("The minimum rows to split.")] = None
    min_samples_leaf: Annotated[int | None, option_help("The minimum rows in a leaf.")] = None
    max_leaf_nodes: Annotated[int | None, option_help("The maximum leaves. Best splits go first.")] = None
    min_gain: Annotated[float | None, option_help("The minimum gain of a split.")] = None
    min_impurity_decrease: Annotated[
        float | None, option_help("The minimum of gain times the node's share of rows.")
    ] = None
    max_features: Annotated[int | None, option_help("The number of attributes per split.")] = None
    class_weight: Annotated[ClassWeight | None, option_help("Give every class the same total weight.")] = None
    seed: Annotated[int | None, option_help("The random seed. Default: 0.")] = None

    pruning: Annotated[
        Method | None, option_help("Default: pessimistic for c45 and c50, otherwise none.")
    ] = None
    early_stopping: Annotated[bool | None, option_help("Split only if the validation error falls.")] = None
    confidence: Annotated[
        float | None,
        option_help(f"The confidence factor of pessimistic pruning. Default: {Pruning.confidence}."),
    ] = None
    subtree_raising: Annotated[bool | None, option_help("Whether a branch may take its parent's place.")] = (
        None
    )
    validation_share: Annotated[
        float | None, option_help("The share of rows kept if pruning needs them. Default: a third.")
    ] = None
    split_column: Annotated[
        str | None, option_help("The column that says train, validation or test.", "COLUMN")
    ] = None
    validation: Annotated[float | None, option_help("The share of validation rows.")] = None
    test: Annotated[float | None, option_help("The share of test rows.")] = None
    cut: Annotated[Nodes, option_help("Then make this node of the grown tree a leaf. Can be repeated.")] = (
        None
    )
    restore: Annotated[Nodes, option_help("Then undo this node's pruning. Can be repeated.")] = None
    cp: Annotated[float | None, option_help("Prune by cost-complexity, as rpart does.")] = None
    ccp_alpha: Annotated[float | None, option_help("Prune by cost-complexity, as scikit-learn does.")] = None
    choice: Annotated[Choice | None, option_help("How cross-validation picks a pruned tree.")] = None
    folds: Annotated[int | None, option_help(f"The number of folds. Default: {Pruning.folds}.")] = None

    subsets: Annotated[bool | None, option_help("C5.0: whether to group categories. Default: yes.")] = None
    winnow: Annotated[bool | None, option_help("C5.0: first remove unhelpful attributes.")] = None
    rules: Annotated[bool | None, option_help("C5.0: turn the tree into a rule set.")] = None
    trials: Annotated[int | None, option_help("C5.0: boost this many trees.")] = None
    cost: Annotated[
        Names, option_help("C5.0: a misclassification cost. Can be repeated.", "TRUE,PREDICTED,COST")
    ] = None
    global_pruning: Annotated[bool | None, option_help("C5.0: its second pass of pruning. Default: yes.")] = (
        None
    )

    threshold: Annotated[ThresholdRule | None, option_help("Where a threshold sits between two values.")] = (
        None
    )
    ratio_rule: Annotated[RatioRule | None, option_help("Which attributes compete on gain ratio.")] = None
    zero_gain: Annotated[ZeroGainRule | None, option_help("What to do when the best gain is zero.")] = None
    grouping: Annotated[GroupingRule | None, option_help("How CART divides categories.")] = None
    prefer: Annotated[Names, _columns("Let this attribute win ties.")] = None
    formula: Annotated[Formula | None, option_help("The pessimistic estimate of error.")] = None
    z: Annotated[float | None, option_help("For the normal formula, in place of a confidence.")] = None
    equal_error: Annotated[EqualErrorRule | None, option_help("What to do when validation errors tie.")] = (
        None
    )
    risk: Annotated[Risk | None, option_help("What cost-complexity pruning counts.")] = None

    def for_engine(self) -> tuple[Settings, Pruning]:
        renamed = {"random_state": self.seed, "tie_order": tuple(self.prefer or ()), "method": self.pruning}
        values = vars(self) | renamed | {"costs": tuple(map(_cost, self.cost or ()))}
        values |= {"cut": tuple(self.cut or ()), "restored": tuple(self.restore or ())}
        if self.algorithm != "c50" and (given := [name for name in _C50_OPTIONS if values[name] is not None]):
            raise ValueError(
                tr("`{option}` is an option of C5.0. Add `--algorithm c50`.", option=flag(given[0]))
            )
        return Settings(**_given(Settings, values)), Pruning(**_given(Pruning, values))

    def roles(self, table: Table, encoded: EncodedTable) -> Integers | None:
        if self.split_column is None:
            shares = (self.validation or 0, self.test or 0)
            return split_rows(encoded, *shares, self.seed or 0) if any(shares) else None
        if self.validation or self.test:
            raise ValueError(
                tr("Give either `--split-column` or the shares of validation and test rows, not both.")
            )
        return roles_from_labels(table.frame[self.split_column])


def with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Expand each parameter whose type is a group, such as ReadingOptions, into that group's options.

    Every command also gets --language.
    """
    own = inspect.signature(command).parameters
    groups: dict[str, Any] = {
        name: each.annotation for name, each in own.items() if is_dataclass(each.annotation)
    }

    @wraps(command)
    def gathering(language: str, **values: Any) -> None:
        set_language(language)
        for name, group in groups.items():
            values[name] = group(**{field.name: values.pop(field.name) for field in fields(group)})
        command(**values)

    parameters = [each for name, each in own.items() if name not in groups]
    parameters += [each for group in groups.values() for each in inspect.signature(group).parameters.values()]
    parameters.append(_LANGUAGE)
    gathering.__annotations__ = {each.name: each.annotation for each in parameters}
    gathering.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return gathering


def _cost(text: str) -> tuple[str, str, float]:
    """Parse TRUE,PREDICTED,COST as a line of CSV, so that a class with a comma can be quoted."""
    try:
        actual, predicted, cost = next(csv.reader([text], skipinitialspace=True))
        return actual, predicted, float(cost)
    except (ValueError, csv.Error):
        wrong = Message("`--cost` takes `TRUE,PREDICTED,COST`, such as `bad,good,5`, not {text}.")
        raise ValueError(wrong.tr(text=quoted(text))) from None


def _given(record: type[Any], values: dict[str, Any]) -> dict[str, Any]:
    return {field.name: values[field.name] for field in fields(record) if values.get(field.name) is not None}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")
