"""The shell: one command table behind a terminal front end and a script front end."""
