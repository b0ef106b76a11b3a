"""The player as one HTML file, for a notebook or a web page, with no server."""
