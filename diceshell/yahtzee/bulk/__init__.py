"""Bulk simulation: the games of `game`, played by the million. Start with `simulation`."""
