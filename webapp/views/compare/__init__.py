"""One sentence under every criterion."""
