"""A list of links that is run as one lecture."""
