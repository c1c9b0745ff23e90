"""A sentence's rows in shared columns, and that grid as a figure for a paper."""
