"""Hold rows out so that a score holds on new data: subjects and copies together, time in order."""
