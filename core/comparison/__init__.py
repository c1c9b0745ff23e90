"""Where the criteria agree and differ, in a sentence and over a whole text."""
