"""CSV, Excel and Parquet. Text cells go from `delimited` or `excel` to `layout` and `cells`."""
