"""What each move is worth. Start with `keeps`, which values one turn."""
