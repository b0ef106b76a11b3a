"""The Data page: viewing and editing the table, and changing how it is read."""
