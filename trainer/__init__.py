"""Corpora, augmentation, the training loop, evaluation and presets."""
