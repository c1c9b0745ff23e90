"""Criteria that users learn from their own gold, on top of `lstm`."""
