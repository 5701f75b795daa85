"""The runner for machines that cannot isolate: it enforces the limits and confines nothing."""
