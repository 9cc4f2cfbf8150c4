"""What every command and game builds on. Nothing here knows any game by name."""
