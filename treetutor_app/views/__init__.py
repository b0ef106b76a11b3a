"""A folder for each page, with its parameters, panels and figures. A script in pages/ calls them."""
