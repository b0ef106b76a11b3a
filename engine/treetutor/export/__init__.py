"""A tree as a picture, text, code or a saved model."""
