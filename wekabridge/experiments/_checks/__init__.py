"""Setting the native metrics beside those of Weka and scikit-learn."""
