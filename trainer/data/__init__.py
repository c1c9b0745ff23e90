"""From corpora on disk to the batches that a network reads."""
