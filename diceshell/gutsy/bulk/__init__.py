"""Bulk simulation: the games of `rules`, played by the million. Start with `simulation`."""
