"""The Compare page: its sidebar, and a module for each tab."""
