"""Bulk simulation: scorecard games, played by the million. Start with `simulation`."""
