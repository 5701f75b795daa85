"""Writing a problem and its suite in the formats of other judges."""
