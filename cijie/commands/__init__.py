"""One module for each command. `--help` loads all, so the heaviest libraries are imported late."""
