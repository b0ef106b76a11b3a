"""A folder for each page, with its parameters, panels and figures."""
