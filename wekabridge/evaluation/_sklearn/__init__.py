"""scikit-learn classifiers and imbalanced-learn pipelines on any splits."""
