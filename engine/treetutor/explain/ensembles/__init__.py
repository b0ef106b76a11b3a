"""The wording that all ensembles share."""
