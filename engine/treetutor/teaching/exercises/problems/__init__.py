"""The problem that each topic poses, and the questions, slips and small trees that several share."""
