"""Serving `bert` without torch: its base, and the graph that is made from base and adapter."""
