"""Accounts, their credentials and invitations, and whose a stored thing is."""
