"""Serving many visitors from one process: a shared cache, a queue for heavy work, and warming up."""
