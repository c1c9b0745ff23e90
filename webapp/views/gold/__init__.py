"""The Gold page: audit a segmented file, or convert it to another standard."""
