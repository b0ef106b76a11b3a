"""Controls for how an uploaded file is read."""
