"""Stored dictionaries: their catalogue, entries and history."""
