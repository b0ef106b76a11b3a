"""The lessons and the glossary, read from files that a lecturer can replace or add to."""
