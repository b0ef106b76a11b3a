"""The Prune page: stepping through pruning, pruning by hand, and comparing methods."""
