"""What the corpora themselves do: constructions, their counts, searches, and grades for words."""
