"""Streamlit pages and components. They lay out and wire, and compute nothing."""
