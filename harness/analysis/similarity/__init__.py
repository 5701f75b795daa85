"""Finding programs that are alike, as evidence for a person. docs/similarity.md gives the method."""
