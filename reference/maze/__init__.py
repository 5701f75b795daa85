"""Keys and doors: the shortest walk through a grid with walls, coloured doors and keys."""
