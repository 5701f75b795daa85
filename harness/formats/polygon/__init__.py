"""Packages from Polygon, the problem preparation system of Codeforces."""
