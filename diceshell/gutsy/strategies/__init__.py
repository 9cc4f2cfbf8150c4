"""When a player stops throwing: built-in strategies and users' own. Start with `kinds`."""
