"""The lines above a page that say which tree it shows."""
