"""Dataset, its file formats and the samples. No Java."""
