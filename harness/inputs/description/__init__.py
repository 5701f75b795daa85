"""The input description: a few lines that say what a problem's input looks like.

This package uses the standard library alone and runs on Python 3.9, because exports carry it as their validator.
"""
