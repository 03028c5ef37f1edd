"""ARFF and KEEL. `tokens` and `rows` define the syntax; `bulk` is a faster way through it."""
