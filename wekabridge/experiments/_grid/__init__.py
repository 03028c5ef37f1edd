"""Data sets × schemes × repeats: running the cells, storing them, and judging the results."""
