"""Results as terminal text, tables, plots and HTML pages."""
