"""Groups of widgets that the pages arrange."""
