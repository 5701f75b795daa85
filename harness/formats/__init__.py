"""Reading a problem from its files, in our own format or another judge's."""
