"""The annotation editor, and its small form for recutting one span."""
