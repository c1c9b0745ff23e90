"""The passphrase form."""
