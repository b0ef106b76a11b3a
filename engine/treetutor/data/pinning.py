"""Options that state every decision made about a file, so that a later reader makes the same ones."""

from dataclasses import replace

from treetutor.data.options import ColumnOptions, ReadOptions
from treetutor.data.parsing.values import percentages
from treetutor.data.reader import SecondTable
from treetutor.data.table import Column, Layout, Table


def _with_layout(options: ReadOptions, layout: Layout) -> ReadOptions:
    return replace(
        options,
        encoding=layout.encoding,
        separator=layout.separator,
        sheet=layout.sheet,
        header=layout.header,
        header_rows=layout.header_rows,
        block=layout.block,
    )


def _spelling(column: Column, chosen: ColumnOptions) -> ColumnOptions:
    """The options, with how the column's numbers or dates are written."""
    if column.kind == "date":
        return replace(chosen, date_order=column.date_order, last_year=column.last_year)
    return replace(chosen, decimal=column.decimal or chosen.decimal)


def _pinned_column(column: Column, chosen: ColumnOptions, is_target: bool) -> ColumnOptions:
    pinned = replace(
        _spelling(column, chosen), kind=column.kind, used=chosen.used if is_target else column.used
    )
    if column.unit == percentages.SIGN:
        return replace(pinned, percent_scale=column.percent_scale)
    if column.kind != "category":
        return pinned
    return replace(
        pinned,
        merge_labels=column.merge_labels,
        markers_as_labels=column.markers_as_labels,
        # A column that is set aside may have a label for every row, and their order decides nothing.
        order=chosen.order if column.why_set_aside else column.labels,
    )


def pinned_options(table: Table, options: ReadOptions) -> ReadOptions:
    """The options that read this unedited table again just as it is, given the same target."""
    columns = [
        _pinned_column(column, options.column(column.name), column.name == table.target)
        for column in table.columns
    ]
    return replace(_with_layout(options, table.layout), task=table.task).with_columns(columns)


def pinned_second_file(second: SecondTable, options: ReadOptions) -> ReadOptions:
    """The same for a file to predict on, whose columns take their kinds and labels from the model."""
    columns = [_spelling(column, options.column(column.name)) for column in second.columns]
    return _with_layout(options, second.layout).with_columns(columns)
