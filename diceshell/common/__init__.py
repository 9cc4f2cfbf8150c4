"""Small tools that know nothing of dice or of the shell."""
