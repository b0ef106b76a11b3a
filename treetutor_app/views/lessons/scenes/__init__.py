"""What the player shows beside each part of a lesson, and the picture on its card. No widgets here."""
