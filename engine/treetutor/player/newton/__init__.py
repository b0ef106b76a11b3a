"""Newton boosting, as stories for the player."""
