"""The Atlas page: what the corpora themselves do."""
