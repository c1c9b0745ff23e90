"""Files in and out: the one reading layer, and every export."""
