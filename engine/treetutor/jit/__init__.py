"""Running one source either interpreted or compiled by numba, and cancelling long work."""
