"""The public corpora: where they are, their terms, and their way into the layout."""
