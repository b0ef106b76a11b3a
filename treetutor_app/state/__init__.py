"""What a visitor has chosen: the link, their uploads, the table and the model. It imports no widgets."""
