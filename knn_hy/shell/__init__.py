"""The shell: one workspace for the three languages, its help, and the prompt."""
