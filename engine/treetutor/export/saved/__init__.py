"""The parts of saved models and work files."""
