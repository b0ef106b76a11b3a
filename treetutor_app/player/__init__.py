"""The player: Python draws every step, and the browser reveals them."""
