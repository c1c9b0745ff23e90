"""The HTTP API. Its routes are thin: the engine cuts, and the workbench keeps the rules."""
