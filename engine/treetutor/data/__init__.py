"""Reading files, deciding what each column is, and encoding a table for the grower."""
