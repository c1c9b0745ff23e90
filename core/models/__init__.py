"""Model folders and how they are served. Nothing here imports torch at module level."""
