"""Rows that no model of Cijie gave: files, pasted answers and other segmenters."""
