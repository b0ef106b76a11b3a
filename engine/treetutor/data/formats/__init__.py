"""One module a file format. Each is imported only when a file needs it."""
