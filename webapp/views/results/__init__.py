"""The Results page: the shipped evaluations, and scores on a user's own gold."""
