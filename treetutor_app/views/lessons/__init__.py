"""The Lessons page, and the strip that leads back to it."""
