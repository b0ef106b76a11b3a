"""FOIL, which learns the relations that a tree cannot express."""
