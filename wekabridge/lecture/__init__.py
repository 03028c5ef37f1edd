"""The demos of a lecture on class imbalance. Their words are in en.toml and es.toml."""
