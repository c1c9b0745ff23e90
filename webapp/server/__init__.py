"""The process around the pages: its address, sign-in and models."""
