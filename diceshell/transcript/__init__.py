"""Transcripts: files that read like the screen, replayed against the real prompt."""
