"""Own criteria: their rows, and their way between the database and folders."""
