"""The Annotate page: compare, correct, measure, learn."""
