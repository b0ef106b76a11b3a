"""Exercises on paper: a sheet, its key and its table, for one student or for a class."""

from treetutor.teaching.worksheets.files import Files, class_files, worksheet_files, zipped
from treetutor.teaching.worksheets.folder import write_folder
from treetutor.teaching.worksheets.variants import (
    MOST_SECRET_SEED,
    MOST_SEED,
    MOST_VARIANTS,
    mixed_variants,
    secret_seed,
    variants,
)

__all__ = [
    "MOST_SECRET_SEED",
    "MOST_SEED",
    "MOST_VARIANTS",
    "Files",
    "class_files",
    "mixed_variants",
    "secret_seed",
    "variants",
    "worksheet_files",
    "write_folder",
    "zipped",
]
