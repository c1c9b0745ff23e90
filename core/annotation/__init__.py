"""Gold sets: people's cuts, their consistency, their disputes and their exchange as files."""
