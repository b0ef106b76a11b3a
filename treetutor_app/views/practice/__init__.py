"""The Practice page: choosing an exercise, what it gives, and answering it."""
