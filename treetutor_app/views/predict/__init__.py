"""The Predict page: following one row through a model, or predicting a second file."""
