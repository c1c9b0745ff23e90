"""Measurements that anyone can rerun. docs/speed.md has their figures."""
