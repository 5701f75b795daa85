"""Turning a problem's validators, checker and interactor into programs that another judge can call."""
