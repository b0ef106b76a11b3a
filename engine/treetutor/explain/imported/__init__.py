"""The explanation of a model that another library trained."""
