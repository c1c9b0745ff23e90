"""Signing in, invitations, and the pages of an account."""
