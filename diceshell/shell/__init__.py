"""The shell. From the top down: front ends, commands, games, table play, and the core."""
