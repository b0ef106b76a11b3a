"""The one grower, its stopping rules, and the algorithms as presets."""
