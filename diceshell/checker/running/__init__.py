"""Builds and runs other people's programs, and answers their questions. It knows no game."""
