"""Users' dictionaries: entries, lookup, and which matches take effect."""
