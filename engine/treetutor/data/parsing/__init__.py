"""From a file's cells to typed columns and a target."""
