"""The engine: text, criteria, models, dictionaries, scoring, comparison and file formats."""
