"""Exercises on paper: a sheet, its key and its table, for one student or for a class."""

from treetutor.teaching.worksheets.files import class_files, worksheet_files
from treetutor.teaching.worksheets.folder import write_folder
from treetutor.teaching.worksheets.variants import mixed_variants, secret_seed, variants

__all__ = ["class_files", "mixed_variants", "secret_seed", "variants", "worksheet_files", "write_folder"]
