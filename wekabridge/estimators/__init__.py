"""scikit-learn classifiers, samplers and transformers over Weka."""
