"""What a person can do with stored work, and the rules for it: one function for each use."""
