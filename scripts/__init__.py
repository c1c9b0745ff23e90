"""Tools for developers. Run them as `python -m scripts.NAME`."""
