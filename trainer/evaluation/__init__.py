"""Measures a model on corpora, and reads the result files that this writes."""
