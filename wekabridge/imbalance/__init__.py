"""How imbalanced data is, and why it is hard: ratio, overlap and disjuncts. No Java."""
