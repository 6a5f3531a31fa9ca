"""The shell: a session of evaluating and printing, and the prompt that edits its input."""
