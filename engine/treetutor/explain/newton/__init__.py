"""The arithmetic of Newton boosting, and its wording."""
