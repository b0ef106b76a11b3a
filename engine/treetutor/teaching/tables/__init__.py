"""Small made-up tables to work by hand. The same seed always gives the same table."""
