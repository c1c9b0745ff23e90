"""What can be done to a finished gold: converting it to another standard, and auditing it."""
