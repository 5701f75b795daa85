"""The part of a Gradescope bundle that runs on Gradescope."""
