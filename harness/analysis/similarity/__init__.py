"""Finding programs that are alike, as evidence for a person. docs/reference/similarity.md gives the method."""
