"""A program, which a replay must not run."""

print("Hello")
