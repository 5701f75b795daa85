"""Units of work, and the places that carry them out."""
