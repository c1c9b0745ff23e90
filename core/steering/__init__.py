"""What dictionaries do to the cuts, found by running the engine with and without them."""
