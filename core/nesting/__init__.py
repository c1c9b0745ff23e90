"""How the words of several rows lie inside each other, and that as a tree."""
