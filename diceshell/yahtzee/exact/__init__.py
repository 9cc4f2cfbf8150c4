"""Exact answers, as the Python API and the shell ask for them. Start with `answers`."""
