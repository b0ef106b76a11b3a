"""What the stories of all ensembles share."""
