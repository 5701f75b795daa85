"""Making Flip Game boards."""
