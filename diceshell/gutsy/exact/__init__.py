"""Exact answers: who wins, and what is best. Start with `answers`."""
