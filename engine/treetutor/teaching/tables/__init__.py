"""Small made-up tables to work by hand. The same seed always gives the same table."""

from treetutor.teaching.tables.generating import GeneratedTable, generated_table
from treetutor.teaching.tables.themes import TableKind

__all__ = ["GeneratedTable", "TableKind", "generated_table"]
