"""Cijie: Chinese word segmentation under ten criteria."""
