"""The player: a story of steps for each feature, and the browser's files that show them."""
