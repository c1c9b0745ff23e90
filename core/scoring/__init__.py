"""Words against gold, and people against each other, with intervals."""
