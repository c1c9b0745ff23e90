"""Learns a criterion from a user's gold."""
