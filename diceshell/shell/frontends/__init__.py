"""The front ends, which supply the shell's input: from the prompt, a script or a tool's user."""
