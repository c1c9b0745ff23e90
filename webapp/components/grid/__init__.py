"""The aligned grid, and the drawing code that the annotation editor shares with it."""
