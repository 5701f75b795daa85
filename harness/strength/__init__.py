"""Measuring which wrong programs a suite catches, and finding cases for those that it misses."""
