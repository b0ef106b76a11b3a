"""Views of a finished tree that several pages show beneath their player."""
