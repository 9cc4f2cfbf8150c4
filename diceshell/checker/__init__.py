"""Reads the output of other people's Gutsy and Yahtzee programs, and judges it."""
