"""From one run to one verdict."""
