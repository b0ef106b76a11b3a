"""The stories of a model that another library trained."""
