"""The course, or a lecture, as a folder of static pages."""
