"""Where lines come from: a person at the prompt, or a script."""
