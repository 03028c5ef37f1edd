"""A study is a TOML file that names data, design, schemes, metrics and outputs."""
