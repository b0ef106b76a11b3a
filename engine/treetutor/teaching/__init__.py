"""Exercises, answer checking, worksheets and the small demonstrations."""
