"""How often Python looks for garbage, in a command and in the server alike."""

import gc

# At Python's usual 700, importing pandas brings on hundreds of collections, and sixty pages at once outlive
# many and bring on full ones.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def collect_less_often() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
