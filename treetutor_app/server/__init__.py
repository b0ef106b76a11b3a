"""Running one process for many visitors: shared results, turns at heavy work, and warming up."""
