"""Finding a table's header and its block of cells in a text file or a sheet."""
