"""The reader of Hydro problems: test data with a config.yaml."""
