"""A lecture: its list of links, and which of them is open."""
